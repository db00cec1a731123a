"""The package's metadata is in pyproject.toml. This adds its requirements and its files."""

from distutils.command.install_data import install_data
from pathlib import Path

from setuptools import Distribution, find_packages, setup

CONFIGS = "lsgn_srl.bundled.training_configs"
STARTUP = ("startup.pth", "startup.py", "spacy.py")


class InstallBesidePackages(install_data):
    """Python runs a .pth file only there."""

    def finalize_options(self) -> None:
        self.set_undefined_options("install", ("install_lib", "install_dir"))
        super().finalize_options()


class WithData(Distribution):
    """An editable install asks for data files by this name, and would otherwise skip them."""

    has_data = Distribution.has_data_files


def requirements() -> list[str]:
    """Each is stated once: those of the light install, and those that the plugin adds."""
    files = sorted(Path(__file__).parent.glob("requirements-*.txt"))
    lines = (line for file in files for line in file.read_text().splitlines())
    return [line for line in lines if not line.startswith("#")]


setup(
    install_requires=requirements(),
    packages=[*find_packages(include=["lsgn_srl*"]), CONFIGS],
    package_dir={CONFIGS: "training_configs"},
    package_data={
        CONFIGS: ["*/*.jsonnet", "*/*.libsonnet"],
        "lsgn_srl": ["py.typed"],
        "lsgn_srl.analysis.drawing": ["templates/*"],
        "lsgn_srl.bundled": ["*.txt", "*/*", "*/vocabulary/*", "*/encoder/*"],
        "lsgn_srl.extraction.explorer": ["static/*"],
        "lsgn_srl.server": ["static/*"],
        "lsgn_srl.language.english": ["tables/*"],
    },
    include_package_data=False,
    data_files=[("", [f"startup/lsgn_srl_{name}" for name in STARTUP])],
    distclass=WithData,
    cmdclass={"install_data": InstallBesidePackages},
)
