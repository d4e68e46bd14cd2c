"""A widget: a pure function from its controls' values to a scene or an animation, kept on view.

A demo knows no front end. A front passes the browser's requests to `Demo.answer`.
"""

from base64 import b64encode
from collections.abc import Callable, Container, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from lessons_lib.exercises.errors import CutOff, explain
from lessons_lib.exercises.guard import Guard, reaches_edited_code
from lessons_lib.language import tr
from lessons_lib.separability import NotSeparableError
from lessons_lib.views.axes import to_json
from lessons_lib.views.controls import Choice, Pointer, Slider
from lessons_lib.views.render import files
from lessons_lib.views.render.film import LayerTable, pace
from lessons_lib.views.scene import COLOURS, Animation, Scene

Values = dict[str, Any]  # of a demo's controls, by name
Json = dict[str, Any]
BURST = 0.01  # seconds of drawing ahead, after which Python listens again
PATIENCE = 2.0  # seconds; a control whose pictures would take longer is not drawn ahead


class Drawing(NamedTuple):
    """What `draw` gave: the animation, its film for the browser, and its scene on view."""

    animation: Animation
    film: Json
    scene: Scene
    error: BaseException | None = None


def words() -> dict[str, str]:
    """What the browser's side says."""
    return {
        "rewind": tr("回到开头", "Rewind"),
        "back": tr("上一步", "Back"),
        "play": tr("播放", "Play"),
        "pause": tr("暂停", "Pause"),
        "next": tr("下一步", "Step"),
        "step": tr("第几步", "Step number"),
        "reset": tr("复原", "Reset"),
        "drag": tr("可拖动", "Drag"),
        "dragKeys": tr("；键盘：N 换点，方向键移动", ", or keys: N selects, arrows move"),
        "click": tr("可点击", "Click"),
        "clickKeys": tr("；键盘：N 换点，回车选定", ", or keys: N selects, Enter takes"),
        "working": tr("正在计算…", "Working…"),
        "stuck": tr(
            "Python 还没有回应。如果它已停止或重启，请重新运行所有单元格。",
            "Python has not answered yet. If it was stopped or restarted, run all the cells again.",
        ),
        "gone": tr(
            "内核已重启或停止，这里不再更新。请重新运行所有单元格。",
            "The kernel was restarted or stopped, so this is out of date. Run all the cells again.",
        ),
    }


def _sentence(error: BaseException) -> str:
    if isinstance(error, NotSeparableError):
        return tr("这两类点无法分开，所以问题无解。", "These classes cannot be separated.")
    return tr("画不出这幅图：", "This cannot be drawn: ") + explain(error)


class Demo:
    """Shows `draw(**values)`, and again whenever a control moves. With no control, a picture.

    `title` says what it shows, and names the files that it saves. An exception or an endless loop
    in `draw` becomes a sentence under the last good picture, and is kept in `error`.
    """

    def __init__(
        self,
        draw: Callable[..., Scene | Animation],
        title: str = "",
        /,
        **controls: Choice | Pointer,
    ) -> None:
        self.draw, self.title = draw, title
        # The guard against endless loops slows all code, the library's too.
        self._guard: Any = Guard if reaches_edited_code(draw, controls) else nullcontext
        self._lag = 0.0  # the seconds that the last drag or click took
        self.choices = {name: c for name, c in controls.items() if isinstance(c, Choice)}
        self.pointers = {name: c for name, c in controls.items() if isinstance(c, Pointer)}
        self.places = {name: choice.start_index for name, choice in self.choices.items()}
        self.position: int | None = None  # the frame asked for; -1 follows the last
        self.values: Values = {}
        self.scene = Scene([])
        self.error: BaseException | None = None
        self._redraw(self.values_with(self.places, reset=self.pointers))
        self.position = self.animation.opening

    def choose(self, name: str, place: int) -> None:
        """Move a slider or a choice to its option number `place`."""
        self._redraw(self.values_with({name: place}))
        self.places[name] = place

    def move(self, name: str, handle: int, xy: Sequence[float] = (0, 0)) -> None:
        """Click one of a pointer control's handles, or drag it to `xy`."""
        begun = perf_counter()
        self._redraw(self._values_after(name, handle, xy))
        self._lag = perf_counter() - begun

    def reset(self) -> None:
        """Undo every drag and click."""
        self._redraw(self.values_with({}, reset=self.pointers))

    def seek(self, position: int) -> None:
        """Show this frame of the animation, or with -1 the last."""
        self.position = position
        self._refilm(whole=False)

    @property
    def now(self) -> int:
        """The number of the frame on view."""
        return self._frame_in(self.animation)

    def save(self, path: str | Path) -> None:
        """Write the present picture to a .png, .svg or .pdf file, or the animation to a .gif."""
        Path(path).write_bytes(self._file(Path(path).suffix.lower().lstrip(".")))

    def answer(self, request: Mapping[str, Any]) -> str:
        """The reply, as JSON text, to a request of the browser's.

        Any request may carry the view's `places` and `position`, which the demo takes on first.

        | type    | also has          | reply                                                  |
        | open    |                   | {setup, film}                                          |
        | choose  | control           | a film with the frame on view                          |
        | gesture | name, handle, xy  | the same                                               |
        | reset   |                   | the same                                               |
        | wanted  |                   | the film with all its frames                           |
        | step    |                   | {}                                                     |
        | ahead   | control, known    | {films, layers, more}, for more of a control's places  |
        | ahead   | name, handle, cell, before, known | the same, for a handle's next cells    |
        | save    | kind              | {name, data} with the file in base64, or {error}       |
        """
        self._follow(request)
        match request["type"]:
            case "open":
                self._refilm(whole=False)
                return to_json({"setup": self.setup(), "film": self.film})
            case "gesture":
                self.move(request["name"], request["handle"], request["xy"])
            case "reset":
                self.reset()
            case "wanted":
                self._refilm(whole=True)
            case "step":
                return "{}"
            case "ahead":
                return to_json(self._look_ahead(request))
            case "save":
                return to_json(self._download(request["kind"]))
        return to_json(self.film)

    def setup(self) -> Json:
        """What the browser needs to build the view."""
        controls = [
            {"label": c.label, "slider": isinstance(c, Slider), "options": [*enumerate(c.options)]}
            for c in self.choices.values()
        ]
        return {
            "colours": COLOURS,
            "words": words(),
            "controls": controls,
            "places": list(self.places.values()),
            "position": self.position,
            "pointers": {name: getattr(c, "step", 0) for name, c in self.pointers.items()},
            "saves": files.available(),
        }

    def animation_at(self, **values: Any) -> Animation:
        """What `draw` gives for these values, a single scene counting as one frame."""
        drawn = self.draw(**values)
        return drawn if isinstance(drawn, Animation) else Animation(1, lambda k: drawn)

    def values_with(self, places: Mapping[str, int], reset: Container[str] = ()) -> Values:
        """The values if these choices moved to these places, and these pointers went back."""
        values = self.values | {name: self.choices[name].values[k] for name, k in places.items()}
        pointers = self.pointers.items()
        return values | {
            n: p.first(values) for n, p in pointers if n in reset or p.follows in places
        }

    def _values_after(self, name: str, handle: int, xy: Sequence[float]) -> Values:
        return self.values | {name: self.pointers[name].after(self.values[name], handle, xy)}

    def film_at(self, values: Values, table: LayerTable, whole: bool) -> Json:
        """The film for these values, which leaves the demo as it is."""
        return self._drawing(partial(self.animation_at, **values), table, whole).film

    def _drawing(self, animate: Callable[[], Animation], table: LayerTable, whole: bool) -> Drawing:
        """Draw all of an animation, or only the frame that the player is at."""
        try:
            with self._guard():
                animation = animate()
                count, now = animation.count, self._frame_in(animation)
                scenes = {k: animation.scene(k) for k in (range(count) if whole else [now])}
            frames = {k: table.frame(scene) for k, scene in scenes.items()}
        except (Exception, CutOff) as error:  # a front would hide it from the reader
            apology = Scene(self.scene.panels, _sentence(error))
            film = {"count": 1, "frames": {0: table.frame(apology)}, "failed": True}
            return Drawing(Animation(1, lambda k: apology), film, apology, error)
        film = {"count": count, "pace": pace(count), "frames": frames}
        return Drawing(animation, film, scenes[now])

    def _frame_in(self, animation: Animation) -> int:
        position = animation.opening if self.position is None else self.position
        return animation.count - 1 if position < 0 else min(position, animation.count - 1)

    def _redraw(self, values: Values) -> None:
        self.values, self.error = values, None
        self._keep(partial(self.animation_at, **values), whole=False)

    def _refilm(self, whole: bool) -> None:
        self._keep(lambda: self.animation, whole)

    def _keep(self, animate: Callable[[], Animation], whole: bool) -> None:
        table = LayerTable()
        self.animation, film, self.scene, error = self._drawing(animate, table, whole)
        self.error = error or self.error
        self.film = film | {"layers": table.layers, "failed": bool(self.error)}

    def _follow(self, request: Mapping[str, Any]) -> None:
        """Take on the view's state. A control that went away and came back has moved too."""
        self.position = request.get("position", self.position)
        places = dict(zip(self.choices, request.get("places", ()), strict=False))
        moved = {name: k for name, k in places.items() if k != self.places[name]}
        if request["type"] == "choose" and "control" in request:
            name = list(self.choices)[request["control"]]
            moved[name] = places[name]
        if moved or request["type"] == "choose":
            self._redraw(self.values_with(moved))
            self.places |= moved

    def _next_moves(self, request: Mapping[str, Any]) -> dict[str, Callable[[], Values]]:
        """Where the control or handle under the hand may go, likeliest first, and to what end."""
        if "handle" in request:
            if self._lag > BURST:  # the next move would have to wait for such a picture
                return {}
            after = partial(self._values_after, request["name"], request["handle"])
            places = self.pointers[request["name"]].next_places(request["cell"], request["before"])
            return {cell: partial(after, xy) for cell, xy in places.items()}
        name = list(self.choices)[request["control"]]
        options, now = range(len(self.choices[name].options)), self.places[name]
        # The present place is wanted only on the way back, so it follows its two neighbours.
        nearest = sorted(options, key=lambda k: abs(k - now) or 1.5)
        return {str(k): partial(self.values_with, {name: k}) for k in nearest}

    def _look_ahead(self, request: Mapping[str, Any]) -> Json:
        """Pictures for more of the next moves, before the hand makes them."""
        moves, known = self._next_moves(request), set(request["known"])
        places = [place for place in moves if place not in known]
        table, films, more, begun = LayerTable(), {}, False, perf_counter()
        for place in places:
            films[place] = self.film_at(moves[place](), table, whole=False)
            if (seconds := perf_counter() - begun) > BURST:
                more = len(films) < len(places) and seconds * len(places) / len(films) < PATIENCE
                break
        return {"films": films, "layers": table.layers, "more": more}

    def heading(self, with_step: bool = True) -> str:
        """The title, or else the caption's first line, and the controls' settings."""
        settings = [
            f"{choice.label} = {list(choice.options)[self.places[name]]}"
            for name, choice in self.choices.items()
        ]
        if with_step and self.animation.count > 1:
            settings.append(tr(f"第 {self.now} 步", f"step {self.now}"))
        title = self.title or self.scene.caption.partition("\n")[0] or tr("图", "Picture")
        return f"{title} ({', '.join(settings)})" if settings else title

    def _file(self, kind: str) -> bytes:
        with self._guard():
            return files.to_file(kind, self.animation, self.now, self.heading(kind != "gif"))

    def _download(self, kind: str) -> Json:
        try:
            data = b64encode(self._file(kind)).decode()
        except (Exception, CutOff) as error:
            return {"error": _sentence(error)}
        return {"name": files.file_name(self.heading(kind != "gif"), kind), "data": data}

    def _repr_mimebundle_(self, **options: Any) -> Any:
        from lessons_lib.views.jupyter import bundle

        return bundle(self)
