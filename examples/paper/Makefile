# After `idbench run paper.toml`. With latexmk, `latexmk -pdf paper` does the same.
LATEX = pdflatex -interaction=nonstopmode -halt-on-error paper

paper.pdf: paper.tex results/references.bib $(wildcard results/tables/*.tex results/figures/*.pdf)
	$(LATEX)
	bibtex paper
	$(LATEX)
	$(LATEX)
