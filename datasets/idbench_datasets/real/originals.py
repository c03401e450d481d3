"""The files that real sets are read from, each as it is published."""

from idbench_datasets.real.fetching import Download

GITHUB = "https://raw.githubusercontent.com"
ARCHIVE = "https://web.archive.org/web"
SANTA_FE = f"{ARCHIVE}/20160424015114id_/http://www-psych.stanford.edu/~andreas/Time-Series/SantaFe"


def _mnist(name: str, checksum: str) -> Download:
    folders = ("https://ossci-datasets.s3.amazonaws.com/mnist", f"{GITHUB}/fgnt/mnist/master")
    return Download(name, checksum, [f"{folder}/{name}" for folder in folders])


MNIST_IMAGES = {
    "train": _mnist("train-images-idx3-ubyte.gz", "md5:f68b3c2dcbeaaa9fbdd348bbdeb94873"),
    "test": _mnist("t10k-images-idx3-ubyte.gz", "8d422c7b0a1c1c79245a5bcf07fe86e33eeafee792b84584aec276f5a2dbc4e6"),
}
MNIST_LABELS = {
    "train": _mnist("train-labels-idx1-ubyte.gz", "3552534a0a558bbed6aed32b30c495cca23d567ec52cac8be1a0730e8010255c"),
    "test": _mnist("t10k-labels-idx1-ubyte.gz", "f7ae60f92e00ec6debd23a6088c31dbd2371eca3ffa0defaefb259924204aec6"),
}
FACES = Download(
    "face_data.mat.Z",
    "9c5bc75f204071bbd340aa3ff584757ec784b0630206e526d4cd3809f2650a8a",
    [f"{ARCHIVE}/20150922051706id_/http://isomap.stanford.edu/face_data.mat.Z"],
)
HANDS = Download(
    "handD.rda",
    "4ae67b7f8ffbf5aabc9df2de2b82ae9de2ee3d9aef6228dcc68675ef870919e3",
    [f"{GITHUB}/cran/ider/d31088d7080512920257d84b4828cb2dec11a5c5/data/handD.rda"],
)
CYCLO_OCTANE = Download(
    "pointsCycloOctane.mat",
    "6725fa217e770fe8a65c20d82c347cc5cfa17d557488b38a1b554d90566f79cc",
    [
        f"{GITHUB}/appliedtopology/javaplex/05a288a4a99f27242d8f4b24e98d4cce749fb71a"
        "/src/matlab/for_distribution/tutorial_examples/pointsCycloOctane.mat"
    ],
)
FREY = Download(
    "frey_rawface.mat",
    "265a83a23adb081755cd3de375509828e690324d1d60f076b8ecebc840d59c64",
    [
        f"{GITHUB}/tauhidstanford/GSE/0ebdc1622e4aa572ed3d9910aaf51bd76e89b40a/frey_rawface.mat",
        "https://cs.nyu.edu/home/people/in_memoriam/roweis/data/frey_rawface.mat",
    ],
)
ISOLET = Download(
    "isolet.zip",
    "fe2e0d45f1057d112e051d309070992fc178e7f6922cc7b4e8b2bd310303a053",
    ["https://archive.ics.uci.edu/static/public/54/isolet.zip"],
)
COIL_20 = Download(
    "coil-20-proc.zip",
    "517c5594820eb40066ba0ff6842e7f09392bf7fde849bf9cb9c28445b0f29e88",
    ["https://www.cs.columbia.edu/CAVE/databases/SLAM_coil-20_coil-100/coil-20/coil-20-proc.zip"],
)
SANTA_FE_A = (
    Download("A.dat", "14faec41629ead4f45d9c055a4494269dd9122dd559594502c0c522dc98a9eb2", [f"{SANTA_FE}/A.dat"]),
    Download("A.cont", "feebf2460cb8c945b87dde368cccde95a05ee06955827c4bec93f2043db6ec5e", [f"{SANTA_FE}/A.cont"]),
)
SANTA_FE_D = Download(
    "SantaFe.D.rda",
    "3bbf175d60297bede97ad5f43a2ecdd770010faf960f91cf831ef1535b9f631e",
    [f"{GITHUB}/cran/TSPred/1bbda4c7d3278461029b179aec7ebff397d27f50/data/SantaFe.D.rda"],
)
DSVC1 = Download(
    "dsvc1.dat",
    "0efab9869e6ad3d8e122d9df6014aafb0ef3ed05f358de6e376974b1e0c05239",
    [f"{GITHUB}/gmiglio/BMS/3effcb70555b1d84589cc32efd5959496a227980/Experimento/Narmax/DSVC1.DAT"],
)
