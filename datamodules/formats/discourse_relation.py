"""The formats of discourse relations: tables, DISRPT's ``.rels``, dependency JSON, and every format of trees."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from datamodules.formats import dependencies, disrpt
from datamodules.formats.base import COMMON_SUFFIXES, Formats, Rows
from datamodules.formats.discourse_tree import TREE_SUFFIXES, holds_trees, read_trees
from datamodules.formats.tables import Columns, read_separated
from datamodules.formats.tree_relations import relations_of
from zoo.errors import ZooError
from zoo.records import DiscourseTree

COLUMNS = Columns(
    {
        "left": (
            *("arg1", "unit1", "前句", "argument1", "edu1", "text1", "sentence1", "lefttext", "leftunit", "first"),
            *("论元1", "論元1", "论元一", "論元一", "句子1", "单元1", "單元1", "前项", "前項", "左", "左句"),
        ),
        "right": (
            *("arg2", "unit2", "后句", "argument2", "edu2", "text2", "sentence2", "righttext", "rightunit", "second"),
            *("论元2", "論元2", "论元二", "論元二", "句子2", "单元2", "單元2", "后项", "後項", "右", "右句", "後句"),
        ),
        "before": ("contextbefore", "leftcontext", "上文", "前文"),
        "between": ("middle", "中间", "中間"),
        "after": ("contextafter", "rightcontext", "下文", "后文", "後文"),
        "relation": (
            *("relationtype", "relname", "rel", "sense", "label", "class"),
            *("关系", "關係", "关系类型", "關係類型", "篇章关系", "篇章關係", "标签", "標籤"),
        ),
        "nuclearity": ("nuc", "nucleus", "主次", "主次关系", "主次關係", "核心", "核心性"),
        "id": ("编号", "序号"),
        "group": ("doc", "document", "docid", "文档"),
    },
    required=("left", "right"),
)


def read_text(text: str, path: Path) -> Rows:
    if not text.strip():
        raise ZooError(f"{path} is empty")
    if holds_trees(text):
        for line, fields in read_trees(text, path):
            yield from ((line, pair) for pair in relations_of(DiscourseTree.parse(fields, f"{path}:{line}")))
    elif disrpt.is_rels(text) or path.suffix.lower() == ".rels":
        yield from disrpt.read_rels(text, path)
    elif path.suffix.lower() == ".tok":
        raise ZooError(f"{path}: a .tok file has EDUs and no relations; take the .rels file of its corpus")
    else:
        yield from read_separated(text, path, COLUMNS)


def from_json(value: Any, origin: str) -> Iterable[Any]:
    if dependencies.is_dependencies(value):
        return dependencies.read_arcs(value, origin)
    fields = {key.strip().lower() for key in value} if isinstance(value, dict) else set()
    if "edus" in fields and "left" not in fields:
        return relations_of(DiscourseTree.parse(value, origin))
    return [value]


FORMATS = Formats(read_text, from_json, COLUMNS, suffixes=(*COMMON_SUFFIXES, *TREE_SUFFIXES, ".rels", ".dep"))
