# The public names. Type checkers read this file, and so does __init__.py.

from .demo_reel.run import demo as demo
from .errors import ReelmatchError as ReelmatchError
from .export.write import write as write
from .jobs.align import align as align
from .jobs.assemble import assemble as assemble
from .jobs.index import index as index
from .jobs.match_cuts import match_cuts as match_cuts
from .jobs.pins import pin as pin
from .jobs.pins import unpin as unpin
from .jobs.search import search as search
from .jobs.shots import shots as shots
from .jobs.upkeep import export_decisions as export_decisions
from .jobs.upkeep import forget as forget
from .jobs.upkeep import import_decisions as import_decisions
from .jobs.upkeep import library_size as library_size
from .jobs.upkeep import list_films as list_films
from .jobs.upkeep import relink as relink
from .jobs.upkeep import verify as verify
from .library.store import Library as Library
from .page.serve import review as review
from .research.evaluate import evaluate as evaluate
from .research.train import train as train
from .script.read import read_script as read_script
from .time import Span as Span

__version__: str
