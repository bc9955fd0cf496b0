# Every setting of this workspace. Edit it, then `sentiflow run` or `dvc repro`.
format: 1

# The candidates that compete, out of those defined at the end. `--models` writes this line.
models: [nb, gbdt, lstm, nblr, encoder, blend]

# Where your files keep the text and the label. Found in the first file, and remembered here.
columns:
  text:
  label:

data:
  excluded: [] # batches that stay tracked but are not used; see `sentiflow batches`
  stars:
    # What labels that are numbers mean. classes: names like any other. ratings: points on a
    # scale, which adds the expected rating and MAE. sentiment: negative, neutral or positive.
    meaning: classes
    negative_up_to: 2
    positive_from: 4

# The data as a whole must pass these before anything is trained.
checks:
  min_rows: 50
  min_rows_per_class: 5
  max_class_share: 0.99

# A row keeps its side for good. Changing any of these deals all rows again, and the next winner
# becomes champion without a gate, because the old one may have trained on the new test rows.
split:
  test: 0.2
  validation: 0.15
  max_validation_rows: 2500 # per batch
  group: # a column, such as a product id, whose rows stay on one side
  seed: 0

tokens:
  punctuation: true # keep punctuation marks as tokens
  stop_words: keep # keep, drop (all but negations) or drop-all; English only
  stem: false # NLTK's Porter stemmer

features:
  longest_ngram: 3

training:
  seed: 0
  tuning_folds: 3 # for candidates with a `grid`
  score_folds: # a number here adds k-fold scores for every candidate
  sure_precision: 0.95 # predictions not flagged `unsure` are right this often

selection:
  metric: macro_f1 # macro_f1, accuracy or, for ratings, mae; it also decides at the gate

gate:
  significance: 0.025 # the most often that a challenger no better than the champion is promoted
  must_pass: must-pass.csv # if this file exists, a challenger must get each of its rows right
  approval: automatic # or manual: one that passes waits for `sentiflow promote`

report:
  slice_by: [] # columns of your files to give scores by; `sentiflow report --by` writes this line

# Where `sentiflow schedule` looks for new files.
inbox:
  folder: inbox
  settle_seconds: 30 # a file that changed more recently may be half-written, and waits

registry:
  name: sentiflow # of the registered model and the experiment in MLflow

# `family` names a module in sentiflow/models. Any candidate can also have:
#   max_rows:         train on a sample of this size
#   max_train_tokens: or of this much text, which is what memory goes by
#   tokens:           its own version of the section above
#   grid:             values to try by cross-validation, such as {smoothing: [0.3, 1, 3]}
candidates:
  nb:
    family: naive_bayes
    max_train_tokens: 45000000
    min_texts: 2 # an n-gram counts if at least this many texts hold it
    min_share: 0.0002 # and at least this share of them
    smoothing: 1

  gbdt:
    family: boosted_trees
    max_rows: 100000
    ngrams: 20000
    max_trees: 1000
    patience: 50 # stop after this many trees without a gain on validation rows
    leaves: 15
    learning_rate: 0.15
    ngram_share_per_tree: 0.1

  lstm:
    family: lstm
    max_rows: 60000
    words: 30000
    max_tokens: 600 # a longer text keeps its opening and its ending
    embedding: 96
    embedding_pace: 0.05 # how fast word vectors learn, relative to the rest
    units: 64
    word_dropout: 0.2
    dropout: 0.2
    batch: 64
    epochs: 4 # a small file gets more; the best one is kept
    learning_rate: 0.005

  nblr:
    family: nb_logistic
    max_train_tokens: 28000000 # about 100,000 film reviews, or a million sentences
    min_texts: 2
    smoothing: 1
    inverse_penalty: 0.1

  encoder: # a frozen pretrained text encoder with a trained head; see docs/encoder.md
    family: encoder
    model: intfloat/e5-small-v2 # a Hugging Face name or a folder: BERT, DistilBERT or (XLM-)RoBERTa
    prefix: "query: " # put before every text, as E5 models expect; "" for most others
    window: 512 # tokens read per text; a longer one keeps its opening and its ending
    head_rows: 10000 # the head learns from at most this many rows
    max_tokens: 1500000 # with more training text than this, it serves only inside the blend

  blend: # a cascade: the first member answers when it is sure, the encoder sees the rest
    family: blend
    max_train_tokens: 28000000
    members: [nblr, encoder]
    max_asked_share: 0.22 # of texts that the encoder sees, once the data is above its max_tokens

  # The classic recipes, which run only when named: sentiflow run --models classic-nb
  classic-nb:
    family: gaussian_bayes
    tokens: {punctuation: false, stop_words: drop-all, stem: true}
    words: 5000 # the most frequent are counted

  classic-gbdt:
    family: boosted_stumps
    tokens: {punctuation: false, stop_words: drop-all, stem: true}
    words: 5000
    learning_rate: 1.0
    tree_counts: [20, 30, 40, 50, 60, 70, 80] # chosen by cross-validation
    folds: 3

  classic-lstm:
    family: recurrent
    tokens: {punctuation: false, stop_words: keep, stem: false}
    shape: plain # or bidirectional, or stacked
    words: 5000
    max_tokens: 500 # a longer text loses its beginning
    mask: false # the network reads the padding too
    embedding: 128
    units: 128
    dropout: 0.2 # before the output layer
    learning_rate: 0.001
    batch: 512
    epochs: 8 # the one with the lowest validation loss is kept

  small-lstm:
    family: recurrent
    tokens: {punctuation: false, stop_words: keep, stem: false}
    shape: plain
    words: null # every word of the training texts
    max_tokens: 50
    skip_longer: true # train only on texts that fit, if every class has some
    embedding: 32
    embedding_range: 0.01 # embeddings start uniform within plus or minus this
    units: 100
    input_dropout: 0.2 # on the LSTM's inputs
    learning_rate: 0.001
    batch: 10
    epochs: 5

  bilstm:
    family: recurrent
    tokens: {punctuation: true, stop_words: keep, stem: false}
    shape: bidirectional
    words: 20000
    max_tokens: 400
    embedding: 32
    units: 32
    dropout: 0.5
    learning_rate: 0.002
    l2: 0.0008
    clip: 25 # the limit on each gradient value
    batch: 128
    epochs: 10
    patience: 2 # stop after this many epochs without a lower validation loss

  stacked-lstm:
    family: recurrent
    tokens: {punctuation: true, stop_words: keep, stem: false}
    shape: stacked
    words: 20000
    max_tokens: 400
    embedding: 32
    units: 32
    learning_rate: 0.002
    l2: 0.0008
    clip: 25
    batch: 128
    epochs: 10
    patience: 2

  word2vec-mlp:
    family: mean_vectors
    tokens: {punctuation: true, stop_words: keep, stem: false, toktok: true}
    vectors_file: null # a GloVe or word2vec file; null learns vectors from the training texts
    words: 200000 # at most: the commonest in the texts, or the first in the file
    dimensions: 512 # this and the next three are for learned vectors
    window: 150
    min_count: 10
    sample: 0.001
    layers: [512, 512, 512]
    dropout: 0.2
    learning_rate: 0.001
    batch: 100
    epochs: 10

  lda-logreg:
    family: discriminant_logistic
    tokens: {punctuation: false, stop_words: drop, stem: false}
    max_rows: 50000 # the discriminant needs dense rows
    words: 512
    kept_words: 213 # those with the largest discriminant weights
    penalty: l2
    inverse_penalty: 1.0
    grid:
      penalty: [l1, l2]
      inverse_penalty: [0.1, 1.0, 10.0]
