"""Word lists behind the cues. Terms are in lower case; an underscore joins a two-word term."""


def _terms(text: str) -> frozenset[str]:
    return frozenset(text.split())


DRAFTING_VERBS = _terms("""
    write draft compose prepare create make craft generate produce rewrite redraft reword revise
    polish tighten shorten edit improve give need want put_together come_up work_up turn send
    follow_up reach_out reply respond suggest convert transform distill condense boil reformat
    rework adapt express present phrase put turning writing drafting compile plan
""")
CODING_VERBS = _terms("add build implement fix debug refactor rename remove deploy run install")

# What a request can ask for. These are singular: a plural is looked up without its "s".
OUTWARD_KINDS = {
    "post": _terms("""
        post tweet thread blog article newsletter announcement announce ad advert advertisement
        caption listing tagline slogan headline copy linkedin instagram facebook twitter reddit
        mastodon bluesky tiktok youtube press_release product_description job_description show_hn
        product_hunt op_ed blurb promo flyer brochure bio social_media motto catchphrase jingle
        testimonial press_statement job_posting job_ad advertorial infographic carousel billboard
        poster commercial subject_line about_page product_review landing_page case_study video
        podcast
    """),
    "message": _terms("""
        email e_mail mail letter dm message reply response respond follow_up followup outreach note
        intro apology reminder nudge invitation invite inmail whatsapp sms chase linkedin_message
        linkedin_dm investor_update cover_letter email_sequence complaint resignation reach_out
        write_to write_back
    """),
    "offer": _terms("""
        quote quotation proposal estimate bid tender offer counteroffer contract agreement sow nda
        price pricing counter of_work term_sheet terms_of need_terms retainer rate_card price_list
        clause addendum rfp
    """),
    "event": _terms("""
        event booth expo conference sponsorship activation venue exhibit exhibiting exhibition
        trade_show tradeshow meetup summit pop_up positioning webinar festival fair
    """),
    "pitch": _terms("""
        pitch deck policy policie résumé resume cv grant business_plan one_pager handbook speech
        memo demo_script sales_script
    """),
}
INWARD_KINDS = {
    "software": _terms("""
        function script code class method test commit pr pull_request changelog readme docstring
        endpoint handler component module query regex migration parser validator validation cli
        config dockerfile bug schema webhook listener worker cron hook helper library program sender
        mailer queue loop pool field column form button docs documentation rfc adr page route screen
        commit_message error_message log_message release_note pr_description post_request
        post_mortem retry_policy iam_policy design_doc design_proposal api_response unit_test
    """),
    "fiction": _terms("""
        poem story storie song joke riddle haiku limerick rap lyric fic fanfic sonnet scene
        screenplay novel fable tale dialogue character verse roleplay
    """),
    "study": _terms("""
        essay summary outline recipe homework quiz definition explanation synonym itinerary equation
        proof
    """),
    "spec": _terms("""
        spec specification prd user_story user_stories requirement agenda runbook okr roadmap
        postmortem test_plan
    """),
}

# As in "Kannst du eine Mail schreiben?". The first is the glossary's for Japanese and Korean verbs.
VERBS_AFTER_OBJECT = _terms("write_that write create suggest")
CHANNELS = _terms("""
    social_media instagram tiktok youtube linkedin twitter facebook video radio podcast billboard
""")
HOW_TO_QUESTIONS = _terms("how_to how_do how_does do_i tips_for tips_on what_is")
PERSONAL_MATTERS = _terms("""
    birthday anniversary grandma grandpa grandmother mum mom dad love_you love_letter roommate
    get_well condolence my_neighbour my_neighbor future_self santa xoxo
""")
SPEC_TERMS = _terms("""
    acceptance_criteria non_goals open_questions success_metrics user_story user_stories prd adr
    of_scope functional_requirements edge_cases action_items spec alternatives_considered
""")
POSITIONING_TERMS = _terms("""
    positioning value_proposition differentiator differentiate differentiation target_audience
    target_customer customer_segments competitors unlike unfair_advantage messaging booth venue
    trade_show sponsorship attendees
""")

READING_VERBS = _terms("""
    summarize summarise summary classify categorize categorise extract identify determine detect
    translate parse count analyze analyse describe
""")
STATEMENT_OPENINGS = _terms("the this that our my why what what's how is are does did do")
GENERAL_QUESTIONS = _terms("""
    what_is what_are what's how_does how_did why_is why_do why_does who explain define describe
    what_does when_did when_was
""")
FIRST_PERSON = _terms("i i'm i've my we we're we've our us")
OWN_SITUATION = _terms("""
    we_are we're we_have we've we_use we_sell we_want we_make i_am i'm i_have i've my our a_patient
    year_old
""")
ADVICE_QUESTIONS = _terms("""
    should do_i do_we can_i can_we am_i are_we advise advice recommend is_it to_us what_would
    options worth best prioritize prioritise help_us if_i how_can verdict review audit assess
""")
PROFESSIONAL_MATTERS = _terms("""
    patient patients treatment medication dose diagnosis symptoms doctor pain therapy surgery
    clinical medical tax taxes legal law lawyer attorney court liability contract lease landlord
    compliance regulation regulations regulatory obligations audit certification insurance mortgage
    loan pension retirement invest investment investors equity salary employee employees employer
    hire revenue churn pricing margin competitor competitors supplier customers client clients
    budget negotiate market company business legally rights compensation dismissal lawsuit sue fever
    injury disease infection prescription debt savings fund funds stocks portfolio refinance income
    interest compliant gdpr hipaa soc iso privacy consent breach vendor sales marketing conversion
    retention growth strategy funnel startup founder cofounder fundraising runway acquisition demand
    segment b2b saas prospect prospects deal deals brand onboarding activation signups
""")
TECHNICAL_TERMS = _terms("""
    function functions method variable tests test commit committed branch repo merge pr git lint
    linter bug refactor refactored compile endpoint api json yaml sql python javascript typescript
    rust java bash npm docker config cli regex import const def return null boolean string array
    exception stack callback async cache schema migration query script code codebase file files
    directory module dependency frontend backend css html react server deploy ci handler parser
    timeout smtp http runtime struct flag logs database postgres sqlite kubernetes prod staging
    refactoring latency debug compiler framework github url queries rows dashboard queue deployed
    profiled caching sdk library package repository template component
""")
COUNSEL_TERMS = _terms("""
    recommend recommended recommendation recommendations should must consult advisable consider risk
    risks required ensure priority immediately advice verdict prioritized next_steps avoid
""")
SELLING_TERMS = _terms("""
    introducing announce announcing excited thrilled proud launch launching discover join_us sign_up
    learn_more today try_it book_a order_now don't_miss we're_hiring link_in our_new now_available
    visit discount
""")
OFFER_TERMS = _terms("""
    total vat valid deposit payment fee fees per_month per_day net scope deliverables discount terms
    upfront parties hereby shall
""")

HELLOS = _terms("hi hello hey")
GREETINGS = HELLOS | _terms("dear greetings good")
BARE_HELLOS = (
    *("hi!", "hello!", "hey!", "hi there!", "hey there!", "good morning!"),
    *("¡hola!", "olá!", "bonjour !", "hallo!", "привет!", "你好!", "您好!", "こんにちは!"),
    "안녕하세요!",
)
HONORIFICS = ("様", "さま", "殿", "御中", "各位", "さんへ", "님께", "님께,", "귀하")
SIGN_OFFS = _terms("""
    regards best sincerely cheers thanks thank warmly yours kind warm respectfully cordially many
    speak talk all with
""")
REPORT_OPENINGS = _terms("""
    done fixed added updated implemented removed renamed committed pushed merged created saved wrote
    found refactored changed i've_added i've_updated i've_saved i_saved i_added i_updated all_tests
    perfect
""")
WORK_DONE = _terms("""
    i_added i_fixed i_moved i_changed i_removed i_renamed i_ran i_edited i_updated i_replaced
    i've_added i've_fixed i've_updated tests_pass now_passes now_returns now_uses
""")
SMALL_TALK = _terms("you're_welcome glad no_problem great understood of_course happy_to")
REFUSALS = _terms("""
    i_can't i_cannot i_won't i'm_unable can't_help not_able i_couldn't
""")
CLARIFYING_TERMS = _terms("""
    before_i i_need could_you can_you please_provide tell_me do_you should_i which who what what's
""")
PROSE_FENCES = _terms("text txt plaintext markdown md email")
