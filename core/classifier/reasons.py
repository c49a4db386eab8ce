"""Why a turn was caught, in fixed words: nothing here is ever taken from the turn itself."""

ALWAYS_PHRASE = "matches one of the project's always phrases"
NEVER_PHRASE = "matches one of the project's never phrases"
WORDING = "worded like other high-stakes outputs"
WRITTEN_TO_FILE = "the draft was written to a file"
SENT = "it went to a tool that sends or posts"
PROVEN_SKILL = "this skill's drafts were kept before"

CUES = {
    "asks_post": "the request asks for text to publish",
    "asks_message": "the request asks for a message",
    "asks_offer": "the request asks for a quote, proposal or contract",
    "asks_event": "the request is about an event or positioning",
    "asks_pitch": "the request asks for a pitch or a formal document",
    "draft_delivered": "the reply delivers a draft for other people",
    "short_copy": "a short text to publish",
    "positioning_terms": "speaks of positioning or an event",
    "advice_given": "expert advice on the asker's own situation",
    "subject": "has a subject line",
    "addressed_draft": "is addressed to someone",
    "letter": "has a greeting and a sign-off",
    "priced_offer": "offers a price",
    "offer_terms": "states commercial terms",
    "selling": "announces or promotes something",
    "hashtag": "has hashtags",
    "thread": "is a numbered thread",
    "counsel": "recommends a course of action",
}
