# Comparison with the committed references. They are no rule's output: only `accept` changes them.


rule check_pictures:
    output:
        pictures="<results>/check/pictures.json",
    log:
        "<results>/logs/check_pictures.log",
    benchmark:
        "<results>/benchmarks/check_pictures.tsv"
    priority: plan.cost("check_pictures")
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        runner=runner,
        job=lambda wildcards: plan.check_pictures_job(),
    message:
        "Redrawing the reference pictures"
    shell:
        LOGGED


rule check:
    input:
        **table_files(plan.tables),
        claims=rules.claims.output.claims,
        pictures=rules.check_pictures.output.pictures,
    output:
        summary="<results>/check.txt",
    log:
        "<results>/logs/check.log",
    benchmark:
        "<results>/benchmarks/check.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        runner=runner,
        job=lambda wildcards: plan.check_job(),
    message:
        "Comparing with the references"
    shell:
        SHOWN


rule accept:
    input:
        **table_files(plan.tables),
        claims=rules.claims.output.claims,
    log:
        "<results>/logs/accept.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        runner=runner,
        job=lambda wildcards: plan.accept_job(),
    message:
        "Accepting these results as the references"
    shell:
        SHOWN
