"""`propsuggest serve`: a store behind HTTP, for Wikibase's PropertySuggester and for scripts."""
