"""Random manifolds, and the fitting of the model behind `auto`. Run by scripts/train_auto.py."""
