"""The names under which the library's users find `reproduce`."""

from beamcli.lab.article.reproduction import repeat_runs, temperature_figure, two_step_example

__all__ = ["repeat_runs", "temperature_figure", "two_step_example"]
