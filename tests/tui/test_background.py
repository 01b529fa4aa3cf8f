import gc
import weakref

from tests.tui import texts
from tests.tui.driving import opened


class Payload:
    pass


async def test_a_finished_worker_holds_neither_its_work_nor_its_result(tmp_path):
    async with opened(texts.write(tmp_path, "Ada left.")) as person:
        given, taken = Payload(), []
        seen = [weakref.ref(given)]
        gc.disable()
        try:
            person.screen.ui.background.spawn(lambda _=given: Payload(), taken.append)
            del given
            await person.rest()
            seen.append(weakref.ref(taken.pop()))
            assert [each() for each in seen] == [None, None]
        finally:
            gc.enable()
