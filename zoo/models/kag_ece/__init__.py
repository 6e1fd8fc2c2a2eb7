"""KAG (Yan, Gui, Pergola and He, ACL 2021): the causes of an emotion, with commonsense paths."""
