# The pipeline's graph, defined here and nowhere else. `sentiflow run` and `dvc repro` both follow
# it and share one cache.
vars:
  - stage: .sentiflow/bin/sentiflow stage

stages:
  link:
    desc: Point the workspace at the installed Sentiflow
    cmd: env PATH="$PATH:.sentiflow/bin:.venv/bin" sentiflow stage link
    outs:
      - .sentiflow/bin/sentiflow: { cache: false, persist: true }

  fingerprint:
    desc: Hash the code behind each stage, which DVC cannot see by itself
    cmd: ${stage} fingerprint
    deps: [.sentiflow/bin/sentiflow, .sentiflow/library, .sentiflow/tasks, data/outages]
    params: [models, candidates]
    outs:
      - data/code: { persist: true }

  ingest:
    desc: Merge the accepted batches, or read the sample if there are none
    cmd: ${stage} ingest
    deps: [data/code/ingest, data/batches]
    params: [data, split]
    outs: [data/corpus]

  validate:
    desc: Check the reviews with Great Expectations
    cmd: ${stage} validate
    deps: [data/code/validate, data/corpus/reviews.parquet]
    params: [checks]
    outs: [data/validation.json]

  split:
    desc: Write the training, validation and test rows
    cmd: ${stage} split
    deps: [data/code/split, data/corpus/reviews.parquet, data/validation.json]
    outs: [data/splits]

  preprocess:
    desc: Clean and tokenize the texts
    cmd: ${stage} preprocess
    deps: [data/code/preprocess, data/splits]
    params: [tokens]
    outs: [data/preprocessed]

  features:
    desc: Hash the n-grams
    cmd: ${stage} features
    deps: [data/code/features, data/preprocessed]
    params: [features]
    outs: [data/features]

  train:
    foreach: ${models}
    do:
      desc: Fit and calibrate one candidate, without the test rows
      cmd: ${stage} train@${item}
      deps:
        - data/code/train@${item}
        - data/splits/classes.json
        - data/preprocessed/train
        - data/preprocessed/validation
        - data/features/train
        - data/features/validation
      params:
        - candidates.${item}
        - data.stars
        - selection
        - training
      outs:
        - data/models/${item}

  evaluate:
    foreach: ${models}
    do:
      desc: Score one candidate on the test rows, and time it
      cmd: ${stage} evaluate@${item}
      deps:
        - data/code/evaluate@${item}
        - data/models/${item}
        - data/splits
        - data/preprocessed
        - data/features
      outs:
        - data/evaluation/${item}/scorecard.json
        - data/evaluation/${item}/probabilities.npy
      metrics:
        - data/evaluation/${item}/metrics.json
      plots:
        - data/evaluation/${item}/confusion.json:
            { template: confusion, x: predicted, y: actual }
        - data/evaluation/${item}/curves.json: { x: step, y: validation_loss }

  select:
    desc: Pick the winner on validation rows
    cmd: ${stage} select
    deps: [data/code/select, data/evaluation, data/splits]
    params: [data.stars, models, selection]
    outs: [data/selection.json]

  register:
    desc: Log the run to MLflow, register the winner and hold it against the champion
    cmd: ${stage} register
    deps: [data/code/register, data/selection.json, data/models, data/corpus, data/splits]
    params: [gate, registry]
    outs:
      # `persist` keeps this stage out of DVC's run cache: a restored stage would log nothing.
      - data/decision.json: { cache: false, persist: true }

  report:
    desc: Write the report, and log it to MLflow
    cmd: ${stage} report
    deps: [data/code/report, data/decision.json, data/selection.json, data/corpus]
    params: [report]
    outs:
      - data/report.html: { persist: true }
