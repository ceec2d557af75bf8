"""One kind of job a module, each with ``run(settings, inputs, outputs)``.

``settings`` is plain JSON data; ``inputs`` and ``outputs`` map names to paths. Output paths are temporary,
and are renamed when ``run`` returns.
"""
