"""Discourse relations and nuclearity, learned together by stacked local inference."""
