import importlib
import inspect

from scorematch.replication import catalogue


def test_the_catalogue_reads_what_importing_the_experiments_gives():
    assert {"comparison", "noise_robustness", "scale_space"} <= catalogue.experiments().keys()
    for name, entry in catalogue.experiments().items():
        module = importlib.import_module(f"scorematch.replication.experiments.{name}")
        assert entry.tables == tuple(
            catalogue.TableEntry(table, name, **declared) for table, declared in module.TABLES.items()
        )
        assert list(entry.inputs) == list(getattr(module, "INPUTS", []))


def test_every_figure_has_a_caption_and_takes_declared_tables():
    assert catalogue.figures()
    for name, entry in catalogue.figures().items():
        module = importlib.import_module(f"scorematch.replication.figures.{name}")
        assert entry.tables == tuple(inspect.signature(module.draw).parameters)
        assert set(entry.tables) <= catalogue.tables().keys()
        assert entry.caption.split() == module.__doc__.split()
