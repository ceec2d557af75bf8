"""One experiment a module: settings -> tidy tables, with no plotting.

The workflow finds the modules by itself and reads two literal constants from each, without importing it:

``TABLES``  ``{name: {"keys": [columns that identify a row], "caption": "..."}}``
``INPUTS``  optional ``{name: "data/<set>" or "fits/<set>/<method>"}``

``run(settings, inputs)`` returns ``{name: DataFrame}``. ``settings`` is the config section with the module's
name, plus the master ``seed``; ``inputs`` maps the names in ``INPUTS`` to paths.
"""
