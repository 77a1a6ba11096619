"""Following a face on several cores, with a result that does not depend on how many there are.

Following is sequential: a frame's crop comes from an earlier frame's face. So the frames are dealt
in turn to a fixed number of lanes, and each lane follows the face through its own frames. Their
work is checked in order, a run of frames at a time. A run that does not hold together is done
again frame by frame, by the `Follower`, which can search and tell people apart.

Every crop is equally old. Crops of differing age would show as a ripple, because the mesh's answer
moves a little with the crop.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import NamedTuple

from palpebra.face.crop import Crop, Face
from palpebra.face.meshes import Mesh, fit_face
from palpebra.tracking.follower import Follower
from palpebra.tracking.trail import JUMP, Glimpse, Trail, may_have_slipped
from palpebra.video.base import Frame

LANES = 4
"""A crop is this many frames old. With more, the points stray further from MediaPipe's."""
FRAMES_A_LANE = 2
RUNS_AHEAD = 2
"""One is decoded while the other is measured. More only push each other out of the cache."""

_Lane = Future[list[Face]]
"""The faces in one lane's frames of a run, up to the first frame without one."""


@dataclass(frozen=True, eq=False)
class TrackerState:
    """Everything on which the frames still to come depend."""

    trail: Trail = field(default_factory=Trail)
    crops: tuple[Crop, ...] = ()
    """Where each lane looks next. Empty while the face is lost."""


class Run(NamedTuple):
    frames: list[Frame]
    faces: Sequence[Face | None]
    state: TrackerState


def track(
    frames: Iterable[Frame], follower: Follower, state: TrackerState, pool: Executor
) -> Iterator[Run]:
    """The face to measure in each frame, in order. Holds only a few runs of frames at a time.

    To go on from an earlier state, `frames` begins with that state's last frame once more.
    """
    ahead: deque[tuple[list[Frame], list[_Lane]]] = deque()

    def start(run: list[Frame]) -> None:
        after: Sequence[Crop | _Lane] = ahead[-1][1] if ahead else state.crops
        work = [
            pool.submit(_follow, follower.mesh, run[n::LANES], at) for n, at in enumerate(after)
        ]
        ahead.append((run, work))

    remaining = iter(frames)
    before = next(remaining, None) if state.trail.last or state.trail.frames_lost else None
    while True:
        while len(ahead) < RUNS_AHEAD and (run := list(islice(remaining, LANES * FRAMES_A_LANE))):
            start(run)
        if not ahead:
            return
        run, work = ahead.popleft()
        done = _accepted(run, [lane.result() for lane in work], state.trail)
        if done:
            state = done.state
        else:
            stale = [ahead.popleft() for _ in range(len(ahead))]
            for lane in (lane for _, work in reversed(stale) for lane in work):
                lane.cancel()
            done = _frame_by_frame(run, before, follower, state.trail)
            state = done.state
            for later, _ in stale:
                start(later)
        before = run[-1]
        yield done


def _follow(mesh: Mesh, frames: list[Frame], after: Crop | _Lane) -> list[Face]:
    if not isinstance(after, Crop):
        if len(earlier := after.result()) < FRAMES_A_LANE:
            return []
        after = earlier[-1].fit
    faces = []
    for frame in frames:
        if (face := fit_face(mesh, frame.picture, after)) is None:
            break
        faces.append(face)
        after = face.fit
    return faces


def _accepted(run: list[Frame], lanes: list[list[Face]], trail: Trail) -> Run | None:
    """The lanes' work, if they all kept to one face that still looks like the subject's."""
    if trail.last is None or sum(map(len, lanes)) < len(run):
        return None
    faces = [lanes[n % LANES][n // LANES] for n in range(len(run))]
    steps = pairwise([trail.last.face, *faces])
    if any(a.fit.distance(b.fit) > JUMP or may_have_slipped(a, b) for a, b in steps):
        return None
    last = Glimpse.of(faces[-1], run[-1].picture)
    if not trail.last.resembles(last):
        return None
    crops = tuple(face.fit for face in faces[-LANES:])
    return Run(run, faces, TrackerState(trail.seen(last), crops))


def _frame_by_frame(
    run: list[Frame], before: Frame | None, follower: Follower, trail: Trail
) -> Run:
    faces = []
    for earlier, frame in zip([before, *run], run, strict=False):
        trail, face = follower.step(trail, frame, earlier)
        faces.append(face)
    return Run(run, faces, TrackerState(trail, (trail.current,) * LANES if trail.current else ()))
