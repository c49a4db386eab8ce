"""Words that tip a decision which the texts and the recipients leave open.

They cover English, Spanish, Portuguese, French, German, Russian, Chinese, Japanese and Korean.
Where a missing word could merge two messages, a few more languages are there.
"""

from core.drafts.words import Terms

# What a message is called.

LETTERS = Terms("""
    email emails e_mail e_mails mail mails message messages letter letters dm dms inmail note reply
    replies outreach pitch follow_up follow_ups followup nudge reminder breakup break_up correo*
    mensaje* carta cartas mensage* courriel* lettre* nachricht* anschreiben briefe письм* писем
    сообщени* 邮件 郵件 私信 消息 メール メッセージ 메일 이메일 메시지 connection_request
    connection_note bump relance* seguimiento nachfass* 跟进 フォローアップ
""")
POSTS = Terms("""
    post posts tweet tweets thread threads caption captions ad ads announcement* newsletter*
    publicacion* publicac* tuit* anuncio* publication* annonce* beitrag* anzeige* пост поста постов
    посты твит* 帖子 推文 文案 投稿 ツイート
""")
OFFERS = Terms("""
    quote quotes quotation* proposal* estimate estimates presupuesto* propuesta* cotizacion*
    proposta* orcamento* devis angebot* предложени* 报价* 提案 見積 見積書 見積もり
""")
MESSAGES = LETTERS | POSTS | OFFERS
THREAD = Terms("thread threads hilo fio fil тред* スレッド 推文串 carousel")
CHANNELS = {
    "email": Terms("email emails e_mail e_mails mail gmail outlook correo* courriel* 邮件 メール"),
    "linkedin": Terms("linkedin linked_in inmail 领英"),
    "x": Terms("twitter tweet tweets tuit* x_post x_thread on_x for_x to_x твит* 推文 ツイート"),
    "sms": Terms("sms text_message"),
    "weibo": Terms("weibo 微博"),
    "wechat": Terms("wechat 微信"),
    **{
        name: Terms(name)
        for name in (
            *("bluesky", "discord", "facebook", "instagram", "mastodon", "reddit", "slack"),
            *("telegram", "tiktok", "whatsapp"),
        )
    },
}

# Headings over several messages.

OPTION = Terms("""
    option version variant variation alternative alt take opcion variante alternativa opcao versao
    fassung вариант версия 方案 版本 选项 案 パターン バージョン optie versie opzione versione
    wersja
""")
# One message in several manners or languages, or before and after an edit.
MANNER = Terms("""
    formal* casual* informal* friendl* warm* direct* short* long* concise bold playful professional
    before after original revised updated final cort* breve curt* court* kurz* locker формальн*
    коротк* 正式 简短 丁寧 カジュアル
""")
OPTIONS = Terms("""
    options versions variants variations alternatives takes ways angles ideas opciones versiones
    variantes alternativas opcoes versoes optionen versionen varianten alternativen вариант* верси*
    方案 版本 选项 案 パターン
""")
DAYS = Terms("""
    day week touch touchpoint step monday tuesday wednesday thursday friday saturday sunday dia
    semana lunes martes miercoles jueves viernes jour semaine lundi mardi mercredi jeudi vendredi
    tag woche montag dienstag mittwoch donnerstag freitag день неделя понедельник вторник среда
    четверг пятница giorno 天 日目 일차
""")
MONTHS = Terms("""
    january february march april may june july august september october november december
""")
SEQUENCE = Terms(
    "sequence cadence drip secuencia sequencia sequenz sequenza цепочк* 序列 シーケンス 시퀀스"
)
LABEL_FILLERS = Terms("""
    draft drafts final last send for to at of the and cold first second third initial intro launch x
    para a en de da pour chez an fur bei для в 给 致 第 封 条 篇 通 目 宛 様 へ 一 二 三 四 五
""")
# Each one's place in the list is its value, from two.
COUNTS = tuple(
    map(
        Terms,
        (
            "2 two both couple dos dois duas deux zwei два две 两 二",
            "3 three tres trois drei три 三",
            "4 four cuatro quatro quatre vier четыре 四",
            "5 five cinco cinq funf пять 五",
            "6 six seis sechs шесть 六",
            "7 seven siete sete sept sieben семь 七",
            "8 eight ocho oito huit acht восемь 八",
            "9 nine nueve nove neuf neun девять 九",
            "10 ten diez dez dix zehn десять 十",
        ),
    )
)
SEVERAL = Terms(
    "few some several different other varias algunas algumas quelques paar несколько 几"
)

# The parts of a letter.

TO_FIELDS = Terms(
    "to recipient para destinatario a destinataire an empfanger кому 收件人 宛先 prepared_for attn"
)
OTHER_FIELDS = Terms("from cc bcc date de von от 发件人 差出人")
MISTER = Terms("mr sir sr senor senhor m monsieur herr господин 先生")
MADAM = Terms("mrs ms miss madam sra srta senora senhora mme madame frau госпожа 女士")
TITLES = MISTER | MADAM | Terms("mx dr dra prof professor senores 様 さん 殿 总 经理 老师")
# What a greeting may hold in place of a name, or before one.
NOBODY = Terms("""
    there all everyone team folks friends name first_name morning afternoon evening tag morgen abend
    damen herren zusammen dia dias tarde tardes todos equipo equipe tous hiring_manager customer
    коллеги 各位 大家 お客 ご担当者
""")
PREVIEW = Terms("preview preview_text preheader")
BODY = Terms("""
    body body_copy email_body cuerpo corpo corps textkorper текст_письма 正文 本文 본문
""")
# The headings under which an agent speaks to its user.
PRIVATE_NOTES = Terms("""
    internal* intern interne* interna* before_you_send before_sending why_this* why_it_works why_i
    why_these rationale for_you fur_dich para_ti pour_toi
""")
NOTES = PRIVATE_NOTES | Terms("""
    note notes tip tips best_practices what_changed nota notas consejos dicas remarque* conseils
    hinweis* anmerkung* tipps заметк* примечани* совет* 说明 备注 建议 ポイント 補足 メモ 참고 메모
""")
# Around a person in a request: "to Dana at Acme".
FOR = Terms("to for with para a pour fur an per для")
AT = Terms("at from of bei von chez de da do di en из")
POSTSCRIPT = Terms("ps p_s pps pd p_d 追伸 附")
OFFER_OF_MORE = Terms("""
    want_me_to would_you_like_me do_you_want_me shall_i should_i let_me_know_if happy_to_adjust
    happy_to_tweak i_can_also i_can_make if_you_want if_you_d_like feel_free_to_adjust i_kept
    i_ve_kept quieres_que si_quieres quer_que se_quiser veux_tu_que voulez_vous_que
    souhaitez_vous_que soll_ich mochtest_du хотите могу_также 需要我 如需 必要であれば 必要に応じて
""")

# What a request asks for.

FOLLOW_UP = Terms("""
    follow_up* followup* following_up nudge reminder remind chase* bump breakup break_up replied
    responded answered wrote_back no_reply no_answer no_response not_answer* not_repl* t_answer*
    t_repl* t_respond* t_heard reply_to respond_to answer_her answer_him answer_them thank_you_note
    thank_you_email seguimiento recordatorio respondio respondido contesto acompanhamento lembrete
    respondeu relance* rappel repondu nachfass* nachhak* erinnerung* geantwortet напомин* повторн*
    фоллоу* ответил* 跟进 催 提醒 回复了 没回复 フォロー リマインド 催促 返信が 再送 opvolg*
    hear_nothing hear_back no_word gone_quiet silence ghost* next_week_s no_dice_nada no_contesta
    no_responde sem_resposta nao_responder pas_de_nouvelles sans_reponse pas_de_reponse
    keine_antwort nichts_kommt nicht_antwortet тишина не_отве* 没动静 没有回复 不回 反応がな 返事が
    herinnering* sollecit* promemoria przypomn* hatırlat* takip uppfolj* paminnelse 후속* 리마인*
    she_says he_says they_say she_said he_said she_writes he_writes she_wrote he_wrote this_back
    got_back her_reply his_reply their_reply her_answer his_answer sie_schreibt er_schreibt
    ihre_antwort seine_antwort su_respuesta sua_resposta sa_reponse она_пишет он_пишет check_in
    check_back ping circle_back touch_base still_nothing nothing_from never_answered never_replied
    second_email sin_noticias no_ha_contestado insist* volver_a_escribir sem_noticias cobr* rien_de
    recontact* ricontatt* noch_nichts nicht_reagiert hak hake напомни* молчит 没消息 没回 考虑得
    連絡がありません 連絡がな 検討状況 답장이_없* 회신이_없* 답이_없* 팔로업
""")
# With a request for a message, these ask for a follow-up. "Try again" asks for none.
AGAIN = Terms("""
    again otra_vez de_nuevo de_novo novamente a_nouveau nochmal erneut di_nuovo снова еще_раз 再次
    riscrivere_a 再给 再度 もう一度 다시
""")
# A request that opens so wants a message put on record, which someone has written already.
RECORD = Terms("""
    log record file archive registra* registre enregistre* consigne protokollier* занеси запиши 记录
""")
# How the body of a follow-up opens.
LOOKING_BACK = Terms("""
    following_up follow_up_on to_follow_up circling_back circle_back checking_in bumping bump nudge
    my_last my_previous my_earlier my_note my_email my_message in_case_you_missed last_note i_wrote
    i_emailed i_reached_out i_sent_you top_of_your_inbox te_escribi le_escribi escrevi vous_ai_ecrit
    schrieb_ich ihnen_geschrieben я_писал* 上周向您 先週ご案内 ho_scritto t_heard_back seguimiento
    mi_correo mi_mensaje mi_ultimo retomo retomando meu_e_mail meu_email minha_mensagem meu_ultimo
    relance* reviens_vers mon_precedent mon_dernier mon_message nachhak* nachfass* nachfragen
    meine_letzte* meiner_letzten meine_nachricht meine_e_mail напомин* возвращаюсь моему_письму 跟进
    上次的邮件 之前的邮件 上一封 先日お送り 先日のメール 再度のご連絡 その後いかが mijn_vorige
    mia_precedente for_your_reply for_the_reply for_the_quick for_your_quick for_getting_back
    your_time_today as_promised as_discussed por_tu_respuesta por_su_respuesta pela_resposta
    pour_votre_reponse pour_votre_retour schnelle_antwort fur_ihre_antwort fur_deine_antwort
    спасибо_за_ответ 感谢您的回复 ご返信ありがとう 지난번_메일 지난주* 앞서_보내*
""")
ANOTHER = Terms("""
    same_for same_thing_for same_to same_but_for the_same_for one_for one_about one_on another
    also_invite also_write also_send also_email also_post one_more a_last a_final next_one the_next
    and_for now_for second_one lo_mismo igual_para otro otra o_mesmo outro outra meme_chose
    pareil_pour un_autre une_autre dasselbe das_gleiche noch_ein* то_же еще_одн* еще_один 同样 再写
    另一 同じ もう一 hetzelfde lo_stesso to_samo aynısını samma
""")
AFRESH = Terms("""
    write_a write_an draft_a draft_an compose_a compose_an prepare_a prepare_an create_a create_an
    send_a send_an write_to write_her_a* write_him_a* a_new need_a need_an escribe_un* redacta_un*
    prepara_un* escreva_um* escreve_um* redija_um* ecris_un* redige_un* redigez_un* prepare_un*
    schreib_ein* schreibe_ein* entwirf erstell* verfass* напиши* составь* подготовь* 写一 起草
    を書いて を作成 schrijf_een scrivi_un* napisz
""")
REWORD = Terms("""
    shorter longer warmer tighter punchier friendlier softer simpler crisper shorten tighten trim
    condense rewrite reword rephrase redo revise rework polish proofread too_long too_formal
    too_salesy too_pushy try_again start_over different_angle another_angle another_version
    new_version another_take go_with mas_cort* mas_breve mas_calid* mas_cercan* acorta* reescrib*
    reformul* mais_curt* mais_caloros* encurt* reescrev* plus_court* plus_chaleur* raccourci*
    reecri* kurzer kurze_es herzlicher freundlicher formeller formlicher lockerer umschreib*
    umformulier* uberarbeit* короче теплее сократи* перепиши* переформулир* 短一 简短 缩短 精简 重写
    改写 wordy in_half sounds_like robot* open_with open_by start_with lead_with end_with mitad
    suena empieza metade parece_um comece moitie on_dirait commence_par halb_so zu_lang klingt
    fang_mit вдвое звучит начни 一半 太长 太啰嗦 像机器 开头 半分 長すぎ っぽい から始め piu_cort*
    korter 改成 短く 簡潔 書き直 柔らか 温か more_formal less_formal more_casual mas_formal
    mais_formal plus_formel 亲切一
""")
# These ask for a rewording when they stand alone, but a new message has a tone too.
TONE = Terms("""
    tone formal* casual* informal* instead tono en_vez en_lugar plutot au_lieu statt stattdessen
    вместо 语气 丁寧に
""")
# These are as common in a request for a new message, so they count for less.
EDIT = Terms("""
    more less add remove drop cut change fix replace swap mention include make_it make_them tweak
    adjust update use mas menos anade agrega quita cambia menciona hazlo mais adicion* tira remov*
    mud* plus moins ajoute* enleve* supprime* mehr weniger fuge entfern* ander* erwahn* mach_es
    более менее добав* убери* 一点 一些 измени* замени* 更 加上 删 去掉 改 もっと 追加 削除 変更
    変えて
""")
LANGUAGES = Terms("""
    translat* english spanish portuguese french german russian chinese japanese italian dutch polish
    korean turkish swedish arabic hindi tradu* ingles espanol aleman frances portugues alemao
    anglais francais allemand espagnol ubersetz* deutsch englisch spanisch franzosisch переве*
    английск* русск* немецк* 翻译 英文 英语 中文 日语 翻訳 英語 英訳 日本語
""")
ASSENT = Terms("""
    yes yeah yep sure ok okay please thanks do_it do_that go_ahead go_for_it sounds_good good_idea
    si vale dale claro por_favor sim pode oui d_accord vas_y ja gerne bitte да давай 好 好的 可以
    はい お願いします
""")
SUBJECT_LINES = Terms("""
    subject_line* subjects asunto* assunto* objet objets betreff* тему_письма темы_письма 主题 件名
""")

# They are long enough to pass for content, and any two messages share them.
COMMON = Terms("""
    that this with your have would could from about will what when they their there been were just
    like into than then them also some very here para como esta este pero sobre voce pour vous nous
    votre avec dans sind eine einen ihre ihnen haben dass nicht sich oder wenn
""")
# By which a language is known. Each word is rare in the languages of the other lists.
SMALL_WORDS = (
    Terms("the and you your we our with to that this it"),
    Terms("el los las y con su sus una del muy usted"),
    Terms("uma com voce seu sua nao ao pelo pela muito"),
    Terms("les et vous votre nous avec pour une est au"),
    Terms("der die und sie ihre wir ich mit ist fur ein eine"),
    Terms("мы вы вас вам что это как для"),
)
