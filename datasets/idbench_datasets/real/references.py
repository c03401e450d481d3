"""Who made each real set, and what has been published on its dimension."""

from idbench import Citation, Truth

UCI = "UCI Machine Learning Repository"
LECUN = Citation(
    "LeCun, Y. and Bottou, L. and Bengio, Y. and Haffner, P.",
    "Gradient-based learning applied to document recognition",
    "Proceedings of the IEEE 86",
    1998,
)
ALPAYDIN = Citation(
    "Alpaydin, E. and Alimoglu, F.", "Pen-based recognition of handwritten digits", f"{UCI}, doi:10.24432/C5MG6K", 1996
)
SLATE = Citation("Slate, D.", "Letter recognition", f"{UCI}, doi:10.24432/C5ZP40", 1991)
KAYNAK = Citation("Alpaydin, E. and Kaynak, C.", "Optical recognition of handwritten digits", UCI, 1998)

MNIST_1 = Truth.literature(8, 11, "Campadelli et al. (2015); not checked against the paper")
