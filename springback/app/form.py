"""Fields, made from the declarations of parameters. What is typed is saved at once, and as it is."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import PurePath
from typing import Any

from nicegui import events, ui

from springback.app.guard import MOST_UPLOAD_BYTES
from springback.app.layout import sentence
from springback.app.work import Work
from springback.errors import InputError
from springback.fe.parameters import Parameter
from springback.report.plain_words import label
from springback.units import INCH, split_quantity

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
MOST_CHARACTERS = 200_000
LOOK = "outlined dense stack-label no-error-icon"


class Form:
    """A field's `name` is what errors call it. Its text is saved under `scope` and that name."""

    def __init__(self, work: Work, file: str = "form") -> None:
        self.work, self.file, self.typed = work, file, work.read(file)
        self.listeners: dict[str, Callable[[], object]] = {}
        self._fields: dict[str, tuple[Any, Callable[[], Any]]] = {}

    @property
    def in_inches(self) -> bool:
        return self.typed.get("units") == "in"

    def set(self, key: str, value: Any) -> None:
        if value is None or value == "":
            self.typed.pop(key, None)
        else:
            self.typed[key] = value
        self.work.write(self.file, self.typed)
        for listener in list(self.listeners.values()):
            listener()

    def option(self, key: str, title: str, options: dict[str, str], then: Callable[[], object] = dict) -> str:
        """A choice of the page itself, with the first as its default. Gives the present one."""
        value = self.chosen(key, options)
        field = ui.select(options, label=title, value=value).props(LOOK)
        field.on_value_change(lambda change: self.set(key, change.value)).on_value_change(lambda: then())
        return value

    def chosen(self, key: str, options: Iterable[str]) -> str:
        known = list(options)
        return str(self.typed[key]) if self.typed.get(key) in known else known[0]

    def add(self, name: str, key: str, field: Any, read: Callable[[], Any]) -> None:
        def changed() -> None:
            field.error = None
            self.set(key, field.value)

        field.on_value_change(changed)
        self._fields[name] = field, read

    def parameter(self, parameter: Parameter, scope: str = "", name: str = "", title: str = "") -> Any:
        """An empty field stands for the default."""
        name, title = name or parameter.name, title or label(parameter.name)
        key = f"{scope} {name}".strip()
        field: Any
        if parameter.kind == "file":
            return self.table(name, title, parameter.help, scope=scope)
        if parameter.kind in ("number", "count"):
            unit = "in" if self.in_inches and parameter.unit == "mm" else parameter.unit
            field = ui.input(title, value=str(self.typed.get(key, "")))
            field.props["suffix"] = "°" if unit == "degrees" else unit
            field.on("blur", partial(self._check, name), [])
            self.add(name, key, field, lambda: self._number(parameter, field.value))
        else:
            options, value = choices(parameter), self.typed.get(key, _text(parameter.default))
            field = ui.select(options, label=title, value=value if value in options else None)
            field.props("clearable" * (parameter.default is None))
            self.add(name, key, field, lambda: field.value)
        field.props["hint"] = "" if parameter.name == "material" else parameter.help.replace("`", "")
        field.props["data-name"] = name
        self.show_default(name, parameter, parameter.default)
        return field.props(LOOK)

    def show_default(self, name: str, parameter: Parameter, value: Any) -> None:
        if name in self._fields and parameter.kind in ("number", "count"):
            size = INCH if self.in_inches and parameter.unit == "mm" else 1
            self._fields[name][0].props["placeholder"] = "" if value is None else f"{value / size:.5g}"

    def _number(self, parameter: Parameter, typed: str) -> float | str | None:
        if not (text := typed.strip()):
            return None
        parts = split_quantity(text)
        is_bare = parts is not None and parts[1] is None
        if is_bare and self.in_inches and parameter.unit == "mm":
            text, is_bare = f"{text}in", False
        number: float = parameter.check(text)
        return number if is_bare else text

    def table(self, name: str, title: str, hint: str, example: str = "", scope: str = "") -> Any:
        """Pasted, or uploaded. Its value is the path of a file that holds it."""
        key = f"{scope} {name}".strip()

        def read() -> str | None:
            if place := self.typed.get(f"{key} file"):
                return str(self.work.path(place))
            if len(text.value) >= MOST_CHARACTERS:
                raise InputError("this is more than can be pasted. Save it as a file, and upload that.")
            if text.value.strip() in ("", example.strip()):
                return None
            return str(self.work.path(self.work.keep(f"{name}.txt", text.value.encode("utf-8-sig"))))

        def use(place: str | None) -> None:
            self.set(f"{key} file", place)
            text.error = None
            shown()

        def shown() -> None:
            place = self.typed.get(f"{key} file", "")
            text.classes(**{"add" if place else "remove": "uploaded"})
            text.props["prefix"] = PurePath(place).name
            remove.set_visibility(bool(place))

        def refuse() -> None:
            text.error = f"Give a file of up to {MOST_UPLOAD_BYTES // 10**6} MB: {', '.join(TABLE_SUFFIXES)}."

        async def uploaded(event: events.UploadEventArguments) -> None:
            upload.reset()
            if PurePath(event.file.name).suffix.lower() not in TABLE_SUFFIXES:
                return refuse()
            return use(self.work.keep(event.file.name, await event.file.read()))

        with ui.element("div").classes("table-field") as box:
            text = ui.textarea(title, value=str(self.typed.get(key, example)))
            text.props(f"{LOOK} spellcheck=false maxlength={MOST_CHARACTERS}").props["hint"] = hint
            upload = ui.upload(
                auto_upload=True, max_file_size=MOST_UPLOAD_BYTES, on_upload=uploaded, on_rejected=refuse
            ).props(f"accept={','.join(TABLE_SUFFIXES)}")
            pick = ui.button("Upload a file", icon="upload").props("flat dense no-caps")
            pick.on("click", js_handler=f"() => getHtmlElement({upload.id}).querySelector('input').click()")
            remove = ui.button("Remove the file", icon="close", on_click=lambda: use(None)).props(
                "flat dense no-caps"
            )
        box.props["data-table"] = name
        shown()
        self.add(name, key, text, read)
        return text

    def _check(self, name: str) -> None:
        with suppress(InputError):
            self.values([name])

    def values(self, names: Iterable[str], quietly: bool = False) -> dict[str, Any]:
        """Of those fields that are filled in. Each bad one gets its message, or `quietly` is left out."""
        values, errors = {}, []
        for name in filter(self._is_shown, names):
            try:
                values[name] = self._fields[name][1]()
            except InputError as error:
                errors.append(InputError(error.problem, name))
        for each in [] if quietly else errors:
            self.blame(each)
        if errors and not quietly:
            raise errors[0]
        return {name: value for name, value in values.items() if value is not None}

    def required(self, name: str) -> Any:
        if name not in (given := self.values([name])):
            raise InputError("fill this in.", name)
        return given[name]

    def _is_shown(self, name: str) -> bool:
        return name in self._fields and not self._fields[name][0].is_deleted

    def blame(self, error: InputError) -> str:
        """Puts the message at the field that it is about, if any. Gives it in full."""
        shown = list(filter(self._is_shown, self._fields))
        key = error.key.rpartition(".")[2]
        keyed = [name for name in shown if name in (key, f"{key} from", f"{key} levels")]
        tables = [name for name in shown if isinstance(self._fields[name][0], ui.textarea)]
        paths = {name: path for name, path in self.values(tables, quietly=True).items() if path in str(error)}
        words = error.problem.split()
        named = [name for word in words for name in shown if "_" in name and word == name]
        text = error.problem if keyed else str(error)
        for path in paths.values():
            text = text.replace(path, PurePath(path).name)
        for name in [*keyed, *paths, *named][:1]:
            field = self._fields[name][0]
            field.error = sentence(text)
            for fold in field.ancestors():
                if isinstance(fold, ui.expansion):
                    fold.open()
        return f"{label(key)}: {text}" if keyed else sentence(text)

    def convert(self, lengths: Iterable[str], unit: str) -> None:
        """A change of unit keeps every size: it rewrites the bare numbers of the parameters `lengths`."""
        factor, names = 1 / INCH if unit == "in" else INCH, set(lengths)
        for key, text in self.typed.items():
            parts = split_quantity(text) if isinstance(text, str) else None
            if parts and parts[1] is None and names & set(key.split()):
                self.typed[key] = f"{parts[0] * factor:.{7 if unit == 'in' else 6}g}"
        self.set("units", unit)


def choices(parameter: Parameter) -> list[str]:
    return ["true", "false"] if parameter.kind == "switch" else list(parameter.choices)


def _text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
