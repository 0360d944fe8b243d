"""Make the synthetic dump from the profiles: `python -m propsuggest.sample_data.generator`."""
