"""The tables. A store's version is the number of migrations that it has had: add to the list, and never edit it.
What SQL cannot do, such as rewriting media, is in `migration.CONVERSIONS`.

DuckDB cannot cascade deletes, so there are no foreign keys: `tongue.store.removal` keeps the rows consistent.
"""

MIGRATIONS = [
    """
    CREATE SEQUENCE speaker_ids;
    CREATE SEQUENCE ids;

    CREATE TABLE speakers (
        id INTEGER PRIMARY KEY,
        name VARCHAR NOT NULL,
        code VARCHAR NOT NULL,
        role VARCHAR NOT NULL CHECK (role IN ('learner', 'native')),
        first_language VARCHAR NOT NULL,
        simulated BOOLEAN NOT NULL,
        access_code VARCHAR,
        model VARCHAR
    );
    CREATE TABLE recordings (
        id INTEGER PRIMARY KEY,
        speaker_id INTEGER NOT NULL,
        recorded_on DATE NOT NULL,
        title VARCHAR NOT NULL,
        words VARCHAR[] NOT NULL,
        duration DOUBLE NOT NULL,
        tracker VARCHAR NOT NULL,
        timing VARCHAR NOT NULL,
        options VARCHAR NOT NULL,
        fingerprint VARCHAR NOT NULL,
        companions VARCHAR NOT NULL,
        source VARCHAR,
        source_name VARCHAR,
        media VARCHAR NOT NULL,
        revision INTEGER NOT NULL DEFAULT 0,
        reference_set_id INTEGER,
        comparison_id INTEGER,
        released BOOLEAN NOT NULL DEFAULT false
    );
    CREATE TABLE tracings (recording_id INTEGER NOT NULL, tracker VARCHAR NOT NULL, media VARCHAR NOT NULL);
    CREATE TABLE reference_sets (
        id INTEGER PRIMARY KEY, name VARCHAR NOT NULL, accent VARCHAR NOT NULL, simulated BOOLEAN NOT NULL
    );
    CREATE TABLE set_members (reference_set_id INTEGER NOT NULL, recording_id INTEGER NOT NULL);

    CREATE TABLE comparisons (
        id INTEGER PRIMARY KEY,
        recording_id INTEGER NOT NULL,
        revision INTEGER NOT NULL,
        features VARCHAR NOT NULL,
        stream VARCHAR NOT NULL,
        version INTEGER NOT NULL,
        tracker VARCHAR NOT NULL,
        made_at TIMESTAMP NOT NULL,
        notes VARCHAR[] NOT NULL,
        media VARCHAR NOT NULL
    );
    CREATE TABLE comparison_references (
        comparison_id INTEGER NOT NULL, position INTEGER NOT NULL, recording_id INTEGER, revision INTEGER NOT NULL
    );
    CREATE TABLE words (
        comparison_id INTEGER NOT NULL,
        position INTEGER NOT NULL,
        sentence INTEGER NOT NULL,
        word VARCHAR NOT NULL,
        start_time DOUBLE,
        end_time DOUBLE,
        native_duration DOUBLE,
        score DOUBLE,
        verdict VARCHAR NOT NULL,
        sounds VARCHAR[] NOT NULL,
        flagged_sounds VARCHAR[] NOT NULL,
        part VARCHAR,
        direction VARCHAR
    );
    CREATE TABLE peaks (
        comparison_id INTEGER NOT NULL,
        rank INTEGER NOT NULL,
        time DOUBLE NOT NULL,
        frame INTEGER NOT NULL,
        value DOUBLE NOT NULL,
        position INTEGER,
        reference_frames INTEGER[] NOT NULL
    );

    CREATE TABLE word_reviews (
        recording_id INTEGER NOT NULL,
        position INTEGER NOT NULL,
        word VARCHAR NOT NULL,
        decision VARCHAR CHECK (decision IN ('confirmed', 'dismissed')),
        comment VARCHAR NOT NULL,
        start_time DOUBLE,
        end_time DOUBLE
    );
    CREATE TABLE contour_corrections (
        recording_id INTEGER NOT NULL, frame INTEGER NOT NULL, points DOUBLE[][] NOT NULL, moved INTEGER[] NOT NULL
    );

    CREATE TABLE texts (title VARCHAR PRIMARY KEY, text VARCHAR NOT NULL);
    CREATE TABLE scanners (id INTEGER PRIMARY KEY, signature VARCHAR NOT NULL, setup VARCHAR NOT NULL);
    CREATE TABLE passwords (role VARCHAR PRIMARY KEY, hash VARCHAR NOT NULL);

    CREATE VIEW reviewed_words AS
    SELECT c.recording_id, w.*, v.decision,
        coalesce(v.decision = 'confirmed', w.verdict = 'different') AS flagged
    FROM words w
    JOIN comparisons c ON c.id = w.comparison_id
    LEFT JOIN word_reviews v ON v.recording_id = c.recording_id AND v.position = w.position AND v.word = w.word;

    CREATE VIEW media_in_use AS
    SELECT media FROM recordings UNION ALL SELECT source FROM recordings UNION ALL SELECT media FROM tracings
    UNION ALL SELECT media FROM comparisons UNION ALL SELECT model FROM speakers;
    """,
    """
    ALTER TABLE speakers ADD COLUMN language VARCHAR DEFAULT '';
    ALTER TABLE speakers ADD COLUMN cohort VARCHAR DEFAULT '';

    ALTER TABLE recordings ADD COLUMN pieces VARCHAR;
    ALTER TABLE recordings ADD COLUMN targets VARCHAR[] DEFAULT [];
    ALTER TABLE recordings ADD COLUMN comment VARCHAR DEFAULT '';
    CREATE TABLE takes (
        id INTEGER PRIMARY KEY,
        recording_id INTEGER NOT NULL,
        fingerprint VARCHAR NOT NULL,
        companions VARCHAR NOT NULL,
        options VARCHAR NOT NULL,
        source VARCHAR,
        source_name VARCHAR,
        media VARCHAR NOT NULL,
        version INTEGER NOT NULL,
        wrong_text BOOLEAN NOT NULL
    );
    CREATE TABLE new_natives (recording_id INTEGER NOT NULL);

    ALTER TABLE comparison_references ADD COLUMN media VARCHAR;
    ALTER TABLE comparison_references ADD COLUMN pieces VARCHAR;
    ALTER TABLE words ADD COLUMN unjudged_sounds VARCHAR[] DEFAULT [];
    ALTER TABLE words ADD COLUMN basis VARCHAR;
    ALTER TABLE words ADD COLUMN distance DOUBLE;
    CREATE TABLE phones (
        comparison_id INTEGER NOT NULL,
        position INTEGER NOT NULL,
        phone_index INTEGER NOT NULL,
        phone VARCHAR NOT NULL,
        sound VARCHAR NOT NULL,
        place VARCHAR NOT NULL,
        start_time DOUBLE NOT NULL,
        end_time DOUBLE NOT NULL,
        verdict VARCHAR NOT NULL,
        score DOUBLE,
        audio_score DOUBLE,
        tongue_score DOUBLE,
        instead VARCHAR,
        added VARCHAR
    );

    ALTER TABLE word_reviews ALTER position DROP NOT NULL;
    ALTER TABLE word_reviews ADD COLUMN id INTEGER;
    ALTER TABLE word_reviews ADD COLUMN text VARCHAR[];
    ALTER TABLE word_reviews ADD COLUMN text_position INTEGER;
    ALTER TABLE word_reviews ADD COLUMN take_id INTEGER;
    ALTER TABLE word_reviews ADD COLUMN confirmed_sounds VARCHAR[] DEFAULT [];
    ALTER TABLE word_reviews ADD COLUMN dismissed_sounds VARCHAR[] DEFAULT [];
    ALTER TABLE word_reviews ADD COLUMN cue VARCHAR DEFAULT '';
    ALTER TABLE word_reviews ADD COLUMN phone_boundaries DOUBLE[] DEFAULT [];
    ALTER TABLE contour_corrections ADD COLUMN take_id INTEGER;

    CREATE TABLE cues (topic VARCHAR NOT NULL, language VARCHAR NOT NULL, text VARCHAR NOT NULL);
    CREATE TABLE attempts (
        id INTEGER PRIMARY KEY,
        speaker_id INTEGER NOT NULL,
        made_at TIMESTAMP NOT NULL,
        sound VARCHAR NOT NULL,
        word VARCHAR NOT NULL,
        verdict VARCHAR NOT NULL,
        score DOUBLE,
        instead VARCHAR,
        duration DOUBLE NOT NULL,
        media VARCHAR
    );

    CREATE OR REPLACE VIEW reviewed_words AS
    WITH reviewed AS (
        SELECT c.recording_id, w.*, v.decision AS on_word,
            coalesce(v.confirmed_sounds, []) AS confirmed_sounds, coalesce(v.dismissed_sounds, []) AS dismissed_sounds,
            CASE WHEN v.word IS NULL THEN w.flagged_sounds WHEN v.decision = 'dismissed' THEN []
                ELSE list_sort(list_distinct(
                    list_filter(w.flagged_sounds, lambda s: NOT list_contains(v.dismissed_sounds, s))
                    || v.confirmed_sounds
                ))
            END AS wrong_sounds
        FROM words w
        JOIN comparisons c ON c.id = w.comparison_id
        LEFT JOIN word_reviews v ON v.recording_id = c.recording_id AND v.position = w.position AND v.word = w.word
    )
    SELECT * EXCLUDE (on_word),
        coalesce(on_word, CASE WHEN len(flagged_sounds) > 0 AND len(wrong_sounds) = 0 THEN 'dismissed' END) AS decision,
        coalesce(decision = 'confirmed', verdict = 'different') AS flagged
    FROM reviewed;

    CREATE OR REPLACE VIEW media_in_use AS
    SELECT media FROM recordings UNION ALL SELECT media FROM takes UNION ALL SELECT source FROM takes
    UNION ALL SELECT media FROM tracings UNION ALL SELECT media FROM comparisons
    UNION ALL SELECT DISTINCT media FROM comparison_references UNION ALL SELECT media FROM attempts
    UNION ALL SELECT model FROM speakers;
    """,
    """
    CREATE TABLE palates (
        speaker_id INTEGER NOT NULL,
        traced_at TIMESTAMP NOT NULL,
        points DOUBLE[][] NOT NULL,
        tongue DOUBLE[][] NOT NULL
    );

    CREATE TABLE tokens (
        comparison_id INTEGER NOT NULL,
        position INTEGER NOT NULL,
        phone_sound VARCHAR NOT NULL,
        sound VARCHAR NOT NULL,
        word VARCHAR NOT NULL,
        margin DOUBLE NOT NULL,
        heard VARCHAR,
        phone_margin DOUBLE
    );
    CREATE TABLE switches_on (name VARCHAR NOT NULL);

    CREATE TABLE homework (
        assignment INTEGER NOT NULL,
        speaker_id INTEGER NOT NULL,
        set_at TIMESTAMP NOT NULL,
        due DATE NOT NULL,
        title VARCHAR NOT NULL,
        text VARCHAR NOT NULL,
        sounds VARCHAR[] NOT NULL,
        sendings INTEGER NOT NULL DEFAULT 0,
        sent_at TIMESTAMP,
        fingerprint VARCHAR
    );
    CREATE TABLE listening_answers (
        speaker_id INTEGER NOT NULL,
        made_at TIMESTAMP NOT NULL,
        sound VARCHAR NOT NULL,
        word VARCHAR NOT NULL,
        chosen VARCHAR NOT NULL
    );
    CREATE TABLE class_address (address VARCHAR NOT NULL);

    ALTER TABLE speakers ADD COLUMN student_id VARCHAR DEFAULT '';
    ALTER TABLE speakers ADD COLUMN email VARCHAR DEFAULT '';
    ALTER TABLE speakers ADD COLUMN identity VARCHAR;
    ALTER TABLE recordings ADD COLUMN pooled INTEGER[] DEFAULT [];
    ALTER TABLE recordings ADD COLUMN release_key VARCHAR DEFAULT '';
    CREATE TABLE kept_releases (
        id INTEGER PRIMARY KEY,
        recording_id INTEGER NOT NULL,
        title VARCHAR NOT NULL,
        duration DOUBLE NOT NULL,
        media VARCHAR NOT NULL,
        pieces VARCHAR NOT NULL,
        comparison_media VARCHAR NOT NULL
    );

    CREATE OR REPLACE VIEW reviewed_words AS
    WITH decided AS (
        SELECT c.recording_id, w.*, v.decision AS on_word,
            coalesce(v.confirmed_sounds, []) AS own_confirmed, coalesce(v.dismissed_sounds, []) AS own_dismissed
        FROM words w
        JOIN comparisons c ON c.id = w.comparison_id
        LEFT JOIN word_reviews v ON v.recording_id = c.recording_id AND v.position = w.position AND v.word = w.word
    ), by_sound AS (
        SELECT * EXCLUDE (own_confirmed, own_dismissed),
            IF(on_word = 'confirmed', list_sort(list_distinct(
                own_confirmed || list_filter(flagged_sounds, lambda s: NOT list_contains(own_dismissed, s))
            )), own_confirmed) AS confirmed_sounds,
            IF(on_word = 'dismissed', list_sort(list_distinct(
                list_filter(sounds || unjudged_sounds, lambda s: NOT list_contains(own_confirmed, s))
            )), own_dismissed) AS dismissed_sounds
        FROM decided
    ), reviewed AS (
        SELECT *, IF(len(confirmed_sounds) + len(dismissed_sounds) = 0, flagged_sounds, list_sort(list_distinct(
            confirmed_sounds || list_filter(flagged_sounds, lambda s: NOT list_contains(dismissed_sounds, s))
        ))) AS wrong_sounds
        FROM by_sound
    )
    SELECT * EXCLUDE (on_word),
        CASE WHEN len(confirmed_sounds) > 0 THEN 'confirmed' WHEN len(flagged_sounds) = 0 THEN on_word
            WHEN len(wrong_sounds) = 0 THEN 'dismissed' END AS decision,
        coalesce(decision = 'confirmed', verdict = 'different') AS flagged
    FROM reviewed;

    CREATE OR REPLACE VIEW media_in_use AS
    SELECT media FROM recordings UNION ALL SELECT media FROM takes UNION ALL SELECT source FROM takes
    UNION ALL SELECT media FROM tracings UNION ALL SELECT media FROM comparisons
    UNION ALL SELECT DISTINCT media FROM comparison_references UNION ALL SELECT media FROM attempts
    UNION ALL SELECT unnest([media, comparison_media]) FROM kept_releases UNION ALL SELECT model FROM speakers;

    -- An earlier backup of this store gets the same identities when it is migrated.
    UPDATE speakers SET identity = md5(id || ' ' || name);
    UPDATE word_reviews SET decision = NULL WHERE len(confirmed_sounds) > 0;
    """,
]
