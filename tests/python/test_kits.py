import threading
from concurrent.futures import ThreadPoolExecutor

from plyline.jobs.kit import Ticket, perform, release


def test_a_task_that_was_given_up_is_stopped_before_the_next_gets_its_engines():
    began, stopped, order = threading.Event(), threading.Event(), []

    def lost(kit, _):
        with kit.stoppable(stopped.set):
            began.set()
            order.append(stopped.wait(60))

    with ThreadPoolExecutor() as pool:
        pool.submit(perform, Ticket("thawed", 0, 1), lost, None)
        began.wait()
        perform(Ticket("thawed", 0, 2), lambda kit, _: order.append(kit.is_stopped), None)
    release("thawed")
    assert order == [True, False]
