"""An executor that needs no processes."""

from concurrent.futures import Executor, Future


class Inline(Executor):
    """Runs each task at once, but for those that it is told to lose."""

    def __init__(self, loses=lambda count: False):
        self.loses, self.count = loses, 0

    def submit(self, function, *arguments):
        future, self.count = Future(), self.count + 1
        try:
            if self.loses(self.count):
                raise ConnectionError("a worker went away")
            future.set_result(function(*arguments))
        except Exception as error:
            future.set_exception(error)
        return future
