from .figures.catalog import figure as figure
from .figures.catalog import figure_names as figure_names
from .figures.curves import draw_curve as draw_curve
from .figures.style import new_figure as new_figure
from .figures.style import save_figure as save_figure
from .figures.style import styled as styled
from .folder import write as write
from .page.notebook import html_table as html_table
from .presentation import check_presentation as check_presentation
from .tables.catalog import table as table
from .terminal import ranking as ranking

def warm_up() -> None: ...
