"""Rearranges a picture's pixels, or a table's rows, until similar ones are neighbours.

    out = pixsort.sort(image, guide=sketch, finish="clean")
    grid = pixsort.layout(embeddings, metric="cosine")

Keywords are the command's options, with _ for -, and give the same results. None leaves one unset.
`progress` is called several times a second, and at the end, with the passes so far and in all. An
exception that it raises stops the sort, as Ctrl-C does.
"""

from ._functions import (Score, devices, layout, permutation, score, set_threads, sheet, sort,
                         sort_clip, thumbnails, travel)
from ._library import VERSION, Notice

__version__ = VERSION
__all__ = ["sort", "permutation", "sort_clip", "travel", "layout", "thumbnails", "sheet", "score",
           "Score", "devices", "set_threads", "Notice"]
