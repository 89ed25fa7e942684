"""How far two annotations of one text agree. Start reading at `iaa`."""
