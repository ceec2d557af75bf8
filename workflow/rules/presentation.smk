# From tables to what people read: formatted tables, figures, verdicts and the report.


rule tables:
    input:
        **table_files(plan.tables),
    output:
        **{
            f"{table}.{suffix}": f"<results>/tables/{table}.{suffix}"
            for table in plan.tables
            for suffix in ("md", "tex")
        },
    log:
        "<results>/logs/tables.log",
    benchmark:
        "<results>/benchmarks/tables.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        runner=runner,
        job=lambda wildcards: plan.tables_job(),
    message:
        "Writing the tables as Markdown and LaTeX"
    shell:
        LOGGED


rule figures:
    input:
        expand("<figures>/{name}.{suffix}", name=plan.figures, suffix=["png", "pdf"]),


rule figure:
    input:
        unpack(lambda wildcards: table_files(catalogue.figures()[wildcards.name].tables)),
    output:
        png=report(
            "<figures>/{name}.png",
            caption="../captions/caption.rst",
            category="Figures",
            subcategory=figure_experiment,
            labels={"figure": "{name}"},
        ),
        pdf="<figures>/{name}.pdf",
    log:
        "<results>/logs/figures/{name}.log",
    benchmark:
        "<results>/benchmarks/figures/{name}.tsv"
    wildcard_constraints:
        name=one_of(catalogue.figures()),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        runner=runner,
        job=lambda wildcards: plan.figure_job(wildcards.name),
        caption=lambda wildcards: rst_text(catalogue.figures()[wildcards.name].caption),
    message:
        "Drawing {wildcards.name}"
    shell:
        LOGGED


rule claims:
    input:
        **table_files(plan.tables),
    output:
        claims=report(
            "<results>/claims.csv",
            caption="../captions/claims.rst",
            category="Findings",
            labels={"item": "verdicts"},
        ),
    log:
        "<results>/logs/claims.log",
    benchmark:
        "<results>/benchmarks/claims.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        runner=runner,
        job=lambda wildcards: plan.claims_job(),
    message:
        "Judging the claims"
    shell:
        LOGGED


rule report:
    input:
        **table_files(plan.tables),
        **figure_files(plan.figures),
        **dataset_files(config["datasets"]),
        claims=rules.claims.output.claims,
    output:
        report=report(
            "<results>/report.html",
            caption="../captions/report.rst",
            category="Findings",
            labels={"item": "report"},
        ),
    log:
        "<results>/logs/report.log",
    benchmark:
        "<results>/benchmarks/report.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        runner=runner,
        job=lambda wildcards: plan.report_job(command_line()),
    message:
        "Writing {output.report}"
    shell:
        LOGGED
