"""The one table of commands, from which menus, keys, buttons and the list of keys are made."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from palpebra.gui.batch import window as batch
from palpebra.gui.dialogs import files, fitting, messages, render
from palpebra.gui.examination import commands as examination
from palpebra.gui.help import window as manual
from palpebra.gui.panels import visits
from palpebra.gui.state import corrections
from palpebra.gui.state.loading import can_be_measured_again
from palpebra.gui.state.session import Session
from palpebra.gui.state.stage import Stage
from palpebra.model.edits import State
from palpebra.model.sides import Side

if TYPE_CHECKING:
    from palpebra.gui.shell.main_window import MainWindow


def always(session: Session) -> bool:
    return True


def at_rest(session: Session) -> bool:
    return session.stage not in (Stage.OPENING, Stage.MEASURING)


def in_review(session: Session) -> bool:
    return session.stage is Stage.REVIEW


def analysed(session: Session) -> bool:
    return in_review(session) and session.result is not None


def filmed(session: Session) -> bool:
    return in_review(session) and bool(session.recording and session.recording.video)


def measured_here(session: Session) -> bool:
    return in_review(session) and can_be_measured_again(session.recording)


@dataclass(frozen=True)
class Command:
    name: str
    title: str
    run: Callable[["MainWindow"], object] | None
    """None for a switch, which whoever it concerns listens to."""
    keys: tuple[str, ...] = ()
    icon: str = ""
    enabled: Callable[[Session], bool] = analysed
    short: str = ""
    """The text on its button."""


def _states(side: Side | None, keys: str) -> list[Command]:
    def command(state: State, key: str, icon: str) -> Command:
        return Command(
            f"{state}_{side or 'both'}",
            f"{f'{side} eye' if side else 'each eye that blinked'}: {state}".capitalize(),
            lambda w: corrections.set_state(w.session, state, side),
            (key,),
            "" if side else icon,
            short=state.capitalize(),
        )

    states: tuple[State, ...] = ("complete", "partial", "none")
    return list(map(command, states, keys, ("circle", "triangle", "close-thick")))


# A menu is a list of groups. The formatter would give every argument a line.
# fmt: off
MENUS: dict[str, list[list[Command]]] = {
    "&File": [
        [
            Command("open", "Open…",
                lambda w: files.open_file(w, w.session),
                ("Ctrl+O",), "folder-open-outline", at_rest),
            Command("open_frames", "Open a folder of frames…",
                lambda w: files.open_frames(w, w.session), enabled=at_rest),
            Command("open_poses", "Open photographs of the poses…",
                lambda w: examination.open_photographs(w, w.session), enabled=at_rest),
            Command("batch", "Many recordings…",
                lambda w: batch.show(w, w.session), ("Ctrl+B",), enabled=always),
            Command("example", "Open the example",
                lambda w: w.session.open_example(), enabled=at_rest),
        ],
        [
            Command("attach_video", "Locate the video…",
                lambda w: files.attach_video(w, w.session), enabled=in_review),
            Command("start_over", "Measure again…",
                lambda w: w.session.start_over(), enabled=measured_here),
        ],
        [
            Command("save", "Save as…", lambda w: files.save_as(w, w.session), ("Ctrl+S",)),
            Command("export", "Export…",
                lambda w: examination.export_results(w, w.session), ("Ctrl+E",), "tray-arrow-down",
                lambda s: in_review(s) and bool(s.result or s.obstacle)),
        ],
        [
            Command("close", "Close the recording",
                lambda w: w.session.leave(w.session.close), ("Ctrl+W",), "home-outline", at_rest),
            Command("quit", "Quit", lambda w: w.close(), ("Ctrl+Q",), enabled=always),
        ],
    ],
    "&Edit": [
        [
            Command("undo", "Undo",
                lambda w: w.session.undo(),
                ("Ctrl+Z",), "undo", lambda s: in_review(s) and s.history.can_undo),
            Command("redo", "Redo",
                lambda w: w.session.redo(),
                ("Ctrl+Shift+Z", "Ctrl+Y"), "redo", lambda s: in_review(s) and s.history.can_redo),
        ],
        _states(None, "CPN"),
        _states("left", "123"),
        _states("right", "456"),
        [
            Command("add_both", "Add a missed blink",
                lambda w: corrections.add_blink(w.session),
                ("A",), "plus-circle-outline", short="Add"),
            Command("add_left", "Add one of the left eye alone",
                lambda w: corrections.add_blink(w.session, ["left"]), ("L",)),
            Command("add_right", "Add one of the right eye alone",
                lambda w: corrections.add_blink(w.session, ["right"]), ("R",)),
        ],
        [
            Command("mark_start", "Start a span here",
                lambda w: w.session.review.mark_start(), ("I",)),
            Command("mark_end", "End the span here", lambda w: w.session.review.mark_end(), ("O",)),
            Command("exclude", "Exclude the span",
                lambda w: corrections.exclude_span(w.session),
                ("X",), "content-cut", short="Exclude"),
            Command("include", "Include a span again",
                lambda w: corrections.include_again(w.session), ("Shift+X",)),
        ],
    ],
    "&Go": [
        [
            Command("next", "Next blink",
                lambda w: w.session.review.step(1), ("Down",), "chevron-down"),
            Command("previous", "Previous blink",
                lambda w: w.session.review.step(-1), ("Up",), "chevron-up"),
            Command("extend_down", "Select the next one too",
                lambda w: w.session.review.step(1, extend=True), ("Shift+Down",)),
            Command("extend_up", "Select the previous one too",
                lambda w: w.session.review.step(-1, extend=True), ("Shift+Up",)),
            Command("select_all", "Select all in the table",
                lambda w: w.session.review.select(w.session.review.order), ("Ctrl+A",)),
            Command("deselect", "Leave a field, or select nothing", lambda w: w.let_go(), ("Esc",)),
        ],
        [
            Command("queue", "Next in the queue, doubtful first",
                lambda w: w.session.review.next_in_queue(), ("Q",), "flag-outline",
                short="Next doubtful"),
            Command("confirm", "Confirm, and go on in the queue",
                lambda w: corrections.confirm(w.session),
                ("Return", "Enter"), "check", short="Confirm"),
        ],
        [
            Command("next_frame", "Next frame",
                lambda w: w.session.review.step_frames(1), ("Right",), "skip-next", in_review),
            Command("previous_frame", "Previous frame",
                lambda w: w.session.review.step_frames(-1), ("Left",), "skip-previous", in_review),
            Command("forward", "One second on",
                lambda w: w.session.review.step_seconds(1), ("Shift+Right",), enabled=in_review),
            Command("back", "One second back",
                lambda w: w.session.review.step_seconds(-1), ("Shift+Left",), enabled=in_review),
            Command("loop", "Loop the blink slowly, or play",
                lambda w: w.session.review.loop(not w.session.review.looping),
                ("Space",), "play", filmed),
        ],
    ],
    "&View": [
        [
            Command("zoom_in", "Zoom in",
                lambda w: w.session.review.zoom(2), ("+", "="), "magnify-plus-outline"),
            Command("zoom_out", "Zoom out",
                lambda w: w.session.review.zoom(0.5), ("-",), "magnify-minus-outline"),
            Command("zoom_whole", "Show the whole recording",
                lambda w: w.session.review.look_at(*w.session.review.whole),
                ("0",), "arrow-expand-horizontal"),
        ],
        [
            Command("landmarks", "Show the landmarks", None, ("M",), "vector-polyline", filmed),
            Command("stabilised", "Stabilised instead of raw landmarks",
                None, ("S",), "image-filter-center-focus", measured_here),
            Command("close_up", "Zoom to the face", None, ("F",), "face-recognition", filmed),
        ],
        [
            Command("theme_system", "Look of the system",
                lambda w: w.choose_theme("system"), enabled=always),
            Command("theme_light", "Light look", lambda w: w.choose_theme("light"), enabled=always),
            Command("theme_dark", "Dark look", lambda w: w.choose_theme("dark"), enabled=always),
        ],
    ],
    "&Tools": [
        [
            Command("load_settings", "Load detection settings…",
                lambda w: files.load_settings(w, w.session), enabled=in_review),
            Command("save_settings", "Save detection settings…",
                lambda w: files.save_settings(w, w.session), enabled=in_review),
            Command("reset_settings", "Reset all settings",
                lambda w: w.reset_settings(), enabled=at_rest),
        ],
        [
            Command("compare", "Compare with another visit…",
                lambda w: visits.begin(w.review.tabs.show_panel("Compare"))),
            Command("fit_units", "Fit the action units to coded videos…",
                lambda w: fitting.begin(w, w.session), enabled=at_rest),
            Command("render", "Make a video of raw and stabilised views…",
                lambda w: render.begin(w, w.session), enabled=measured_here),
        ],
    ],
    "&Help": [
        [
            Command("manual", "Manual",
                lambda w: manual.show(w, w.session), ("F1",), enabled=always),
            Command("keys", "Keys",
                lambda w: messages.show_keys(w, w.commands.keys()),
                ("?",), "keyboard-outline", always),
            Command("about", "About palpebra", messages.show_about, enabled=always),
        ],
    ],
}
# fmt: on
