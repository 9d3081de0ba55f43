"""The gallery app: scenes on request, and an account of what happened in them."""

from tests.support import ROOT
from tests.support.agent import eventually
from tests.support.apps import RunningApp

GALLERY = ROOT / "tests/apps/gallery"


def place_of(file, code):
    """The `file:line` of the one line of the gallery that holds `code`."""
    (number,) = (n for n, line in enumerate((GALLERY / file).read_text().splitlines(), 1) if code in line)
    return f"{file}:{number}"


class Stage(RunningApp):
    def __init__(self, target, *flags, project=GALLERY, **options):
        super().__init__(project, target, *flags, **options)
        self.wait_until_ready()

    def wait_until_ready(self):
        eventually(lambda: self.vm.has("ext.stage.show"))

    def show(self, name, argument=""):
        self.vm.on_isolate("ext.stage.show", name=name, argument=argument)

    def poke(self):
        self.vm.on_isolate("ext.stage.poke")

    def type_as_a_person(self, so_far, key):
        """The headless engine has no keyboard, so this sends the message that a platform's would."""
        self.vm.on_isolate("ext.stage.type", text=so_far + key)

    @property
    def events(self):
        return self.vm.on_isolate("ext.stage.events")["events"]
