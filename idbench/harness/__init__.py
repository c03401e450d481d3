"""Running a grid: plan its cells, execute them in processes that can be killed, and store each at once."""
