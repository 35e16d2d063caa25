"""The `crease` command. Each verb's module is imported only when it is called."""

from importlib import import_module
from pathlib import Path
from typing import Any

import click

from workstation.cli.options import db_option
from workstation.cli.output import CannotRunError, silence_native_libraries
from workstation.storage.errors import StorageError
from workstation.support.error_log import log_unexpected
from workstation.support.private_files import remove_abandoned_drafts
from workstation.support.stopping import stopping_on_signals, unwind
from workstation.support.tuning import tune_process
from workstation.workflows.errors import RefusedError

_MODULE_BY_VERB = {
    "demo": "window",
    "scan": "scan",
    "scanners": "scan",
    "cameras": "cameras",
    "inspect": "inspect",
    "compare": "compare",
    "evaluate": "evaluate",
    "calibrate": "calibrate",
    "enroll": "enrolling",
    "import": "enrolling",
    "roster": "subjects",
    "identify": "searching",
    "verify": "searching",
    "subjects": "subjects",
    "alert": "subjects",
    "fields": "subjects",
    "duplicates": "subjects",
    "checkins": "check_ins",
    "erase": "erasing",
    "retention": "erasing",
    "audit": "audit",
    "backup": "maintenance",
    "restore": "maintenance",
    "merge": "maintenance",
    "export": "maintenance",
    "check": "maintenance",
    "passphrase": "access.passphrase",
    "accounts": "access.accounts",
    "annotations": "annotations",
    "doctor": "installation.doctor",
    "model": "installation.model",
    "desktop": "installation.desktop",
}


class _Verbs(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULE_BY_VERB)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULE_BY_VERB:
            return None
        module = import_module(f"workstation.cli.commands.{_MODULE_BY_VERB[cmd_name]}")
        return getattr(module, f"{cmd_name}_command")

    def main(self, *args: Any, **kwargs: Any) -> Any:
        tune_process()
        silence_native_libraries()
        remove_abandoned_drafts()
        with stopping_on_signals(unwind):
            return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (StorageError, RefusedError) as error:
            raise CannotRunError(str(error)) from error
        except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
            raise
        except Exception as error:
            from workstation.matching.methods import MethodError  # it loads NumPy

            words = str(error) if isinstance(error, MethodError) else log_unexpected(error)
            raise CannotRunError(words) from error


@click.group(
    cls=_Verbs, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@db_option
@click.version_option(package_name="crease-workstation", prog_name="Crease")
@click.pass_context
def main(context: click.Context, db_path: Path | None) -> None:
    """Recognize people by the creases of their hands. With no command, opens the window."""
    if context.invoked_subcommand is None:
        from workstation.cli.commands.window import open_window

        open_window(db_path)
    if db_path is not None:
        raise click.UsageError(f"Put --db after the command: crease {context.invoked_subcommand} --db FILE")
