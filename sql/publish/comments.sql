-- What the tables of hyperred.duckdb hold. Database tools show these comments, and `make reference` puts them in the docs.
COMMENT ON TABLE build.aligned_facts IS
    'One row per fact that aligned with a sentence, whether or not it is in the dataset.';
COMMENT ON COLUMN build.aligned_facts.fact_id IS
    'A hash of the title, the sentence and the five parts of the fact. It is the same in every build.';
COMMENT ON COLUMN build.aligned_facts.title IS 'The title of the article.';
COMMENT ON COLUMN build.aligned_facts.statement_id IS 'NULL for a fact that a reviewer wrote.';
COMMENT ON COLUMN build.aligned_facts.head_text IS 'The words of the sentence, as are `tail_text` and `value_text`.';
COMMENT ON COLUMN build.aligned_facts.relation IS 'The label in the dataset, as is `qualifier`.';
COMMENT ON COLUMN build.aligned_facts.tail_id IS
    'The id of an item, or a normalised time, quantity or string, as is `value`.';
COMMENT ON COLUMN build.aligned_facts.qualifier_id IS 'NULL for a plain fact, as is `value`.';
COMMENT ON COLUMN build.aligned_facts.head_span IS
    'The first token, and the one after the last. So are the other spans.';
COMMENT ON COLUMN build.aligned_facts.tail_kind IS '`item`, `time`, `quantity` or `string`, as is `value_kind`.';
COMMENT ON COLUMN build.aligned_facts.score IS 'The score of the verifier, from 0 to 1.';
COMMENT ON COLUMN build.aligned_facts.dropped IS 'Why it is not in the dataset, or NULL.';
COMMENT ON COLUMN build.aligned_facts.split IS '`train`, `dev` or `test`.';
COMMENT ON COLUMN build.aligned_facts.term IS 'Shared by the facts of one period of a head, relation and tail.';
COMMENT ON COLUMN build.aligned_facts.incomplete IS 'Why its sentence is incomplete, or NULL.';

COMMENT ON TABLE build.articles IS 'One row per article, or document of your own.';
COMMENT ON COLUMN build.articles.page_id IS 'For your own document, a hash of its id.';
COMMENT ON COLUMN build.articles.revision_id IS 'NULL for your own document.';
COMMENT ON COLUMN build.articles.title IS 'For a document without one, its id.';
COMMENT ON COLUMN build.articles.item_id IS 'Its subject.';
COMMENT ON COLUMN build.articles.text IS 'The prose that was read, a paragraph a line.';
COMMENT ON COLUMN build.articles.document_id IS 'For Wikipedia, the title.';
COMMENT ON COLUMN build.articles.url IS 'Of your own document.';

COMMENT ON TABLE build.facts IS 'One row per fact in the dataset.';

COMMENT ON TABLE build.items IS 'One row per item that is mentioned or has an article.';
COMMENT ON COLUMN build.items.title IS 'The title of its article.';

COMMENT ON TABLE build.mentions IS
    'One row per stretch of a sentence that stands for an item, a time, a quantity or a string.';
COMMENT ON COLUMN build.mentions.start IS 'The first token.';
COMMENT ON COLUMN build.mentions.stop IS 'The token after the last.';
COMMENT ON COLUMN build.mentions.kind IS '`item`, `time`, `quantity` or `string`.';
COMMENT ON COLUMN build.mentions.value IS 'The id of the item, or the normalised value.';
COMMENT ON COLUMN build.mentions.role IS
    'What the wording shows: `start`, `end` or `life` for a date, `ordinal`, `oblique` (his, him) or `aside` (an alias).';
COMMENT ON COLUMN build.mentions.source IS 'The tagger that found it.';
COMMENT ON COLUMN build.mentions.closeness IS 'How near the words are to a name of the item, from 0 to 1.';
COMMENT ON COLUMN build.mentions.units IS 'The items that the unit of a number can be.';
COMMENT ON COLUMN build.mentions.rounds_from IS 'The least that a rounded figure can stand for.';
COMMENT ON COLUMN build.mentions.rounds_to IS 'The most.';
COMMENT ON COLUMN build.mentions.period IS 'The first token of the range that a date is in.';

COMMENT ON TABLE build.negatives IS 'One row per sentence without facts that `--negatives` added.';

COMMENT ON TABLE build.offered IS 'One row per fact that a review can show.';
COMMENT ON COLUMN build.offered.split IS 'The split of its article.';
COMMENT ON COLUMN build.offered.is_kept IS 'By the verifier.';
COMMENT ON COLUMN build.offered.is_first IS 'Of those that read the same.';
COMMENT ON COLUMN build.offered.is_unverified IS 'Dev or test has its sentence without `--verified`.';

COMMENT ON TABLE build.properties IS 'One row per property, which is a relation or a qualifier.';
COMMENT ON COLUMN build.properties.name IS 'The label in the dataset.';
COMMENT ON COLUMN build.properties.wikidata_id IS 'Of the Wikidata property that means the same, or NULL.';

COMMENT ON TABLE build.row_outcomes IS 'One row per row of your own tables, and qualifier that it fills in.';
COMMENT ON COLUMN build.row_outcomes.outcome IS '`kept`, `kept as a plain fact`, `dropped` or `never aligned`.';
COMMENT ON COLUMN build.row_outcomes.reason IS 'Why it is not in the dataset.';
COMMENT ON COLUMN build.row_outcomes.lacks IS 'The part that `sentence` lacks.';
COMMENT ON COLUMN build.row_outcomes.instead IS 'What stands in the place of that part.';
COMMENT ON COLUMN build.row_outcomes.advice IS 'What may help.';
COMMENT ON COLUMN build.row_outcomes.sentence IS 'The sentence that comes nearest.';

COMMENT ON TABLE build.sentences IS
    'One row per sentence of an article in which a statement could align, or of a document of yours that names an entity.';
COMMENT ON COLUMN build.sentences.start IS 'Its first character in the text of the article.';
COMMENT ON COLUMN build.sentences.incomplete IS 'It lost a formula or an unknown template.';
COMMENT ON COLUMN build.sentences.section IS 'The nearest heading above it, or NULL in an introduction.';

COMMENT ON TABLE build.statements IS 'One row per statement and qualifier value, for heads that are mentioned.';

COMMENT ON TABLE build.unmentioned_items IS 'One row per other item that `statements` or your tables name.';
