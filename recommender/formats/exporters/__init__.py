"""Sheets and JSON whose exporter needs more than its header spellings in `headers`.

Each module tells its exporter's records by their keys, and adds fields under the usual names.
"""
