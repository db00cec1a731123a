"""The package's metadata is in pyproject.toml. This adds the configs, from outside the package."""

from setuptools import find_packages, setup

CONFIGS = "lsgn_srl.bundled.training_configs"

setup(
    packages=[*find_packages(include=["lsgn_srl*"]), CONFIGS],
    package_dir={CONFIGS: "training_configs"},
    package_data={
        CONFIGS: ["*/*.jsonnet", "*/*.libsonnet"],
        "lsgn_srl": ["py.typed"],
        "lsgn_srl.bundled": ["*/*", "*/vocabulary/*", "*/encoder/*"],
        "lsgn_srl.integrations.http": ["static/*"],
        "lsgn_srl.language.english": ["tables/*"],
        "lsgn_srl.analysis.drawing": ["templates/*"],
    },
    include_package_data=False,
)
