"""The words of a request to reword, in the languages of `core.drafts.vocabulary`."""

from core.drafts import vocabulary
from core.drafts.words import Terms

# The few wishes that people put in many ways. The first that is found counts, so that
# "too casual" is not taken for "casual".
WISHES = {
    "formal": Terms("""
        more_formal less_casual too_casual too_informal more_professional mas_formal mais_formal
        mas_profesional mais_profissional plus_formel* plus_professionnel* trop_familier*
        formeller* formlicher* professioneller* zu_locker формальнее официальнее более_формальн*
        более_официальн* 更正式 正式一 正式点 丁寧 フォーマルに 정중*
    """),
    "casual": Terms("""
        less_formal too_formal so_formal too_stiff less_stiff casual* informal* relaxed
        conversational menos_formal demasiado_formal muy_formal muito_formal descontraid*
        moins_formel* trop_formel* decontract* locker* weniger_form* zu_form* so_form* zu_steif
        менее_формальн* менее_официальн* слишком_формальн* слишком_официальн* неформальн* 太正式
        口语 随意 轻松 カジュアル 堅すぎ 硬すぎ 편하게
    """),
    "longer": Terms("""
        longer too_short expand flesh_out more_detail* mas_larg* mas_detall* demasiado_cort*
        mais_long* mais_detalh* plus_long* trop_court* plus_detail* langer ausfuhrlicher* zu_kurz
        длиннее подробнее 长一 太短 详细 長く 短すぎ 詳しく 길게
    """),
    "shorter": Terms("""
        short* too_long so_long bit_long tighten* tighter trim* condense* concise* brief* wordy
        cut_it cut_down in_half fewer_words cort* acort* breve* demasiado_larg* muy_larg* curt*
        encurt* muito_long* longo_demais court* raccourci* concis* trop_long* kurz* knapper*
        straff* zu_lang короче покороче сократи* кратк* слишком_длинн* 短 太长 精简 简洁 啰嗦
        長すぎ 簡潔 짧게 줄여*
    """),
    "warmer": Terms("""
        warm* friendl* too_cold mas_calid* mas_cercan* mas_amable* caloros* amigave* chaleureu*
        amical* herzlich* freundlich* теплее потеплее дружелюбн* 亲切 热情 友好 温か 柔らか 따뜻*
    """),
    "less salesy": Terms("""
        salesy pushy less_sales* sales_pitch menos_comercial demasiado_comercial menos_vendedor*
        menos_insistente moins_commercial* trop_commercial* moins_insistant* werblich*
        aufdringlich* verkauferisch* навязчив* рекламн* 推销 売り込み 営業っぽ
    """),
    "plainer": Terms("""
        simpl* plainer plain_english jargon buzzword* sencill* jerga jargao einfacher* schlichter*
        проще попроще 简单 通俗 シンプル 쉽게
    """),
    "more human": Terms("""
        robot* more_human more_natural like_ai like_chatgpt mas_natural mas_human* mais_natural
        mais_human* plus_naturel* plus_humain* naturlicher* menschlicher* естественнее робот* 自然
        机器 自然に 자연스럽*
    """),
}

LESS = Terms("""
    remove drop cut delete lose skip omit ditch scrap kill strip out rid no not never without less
    fewer stop too_many too_much don_t dont avoid quita* elimina* borra* sin menos nada evita*
    tira* tire remov* sem nao enleve* supprime* retire* sans pas moins trop entfern* streich* weg
    weglassen raus ohne kein* nicht weniger убери* удали* без не меньше 删 去掉 不要 别 削除 消して
    外して なし やめて 多すぎ 減らして 使わない 빼*
""")
_MORE = Terms("""
    add include mention insert more say anade* agrega* incluye* menciona* mas adicion* inclu*
    acrescent* mencion* mais ajoute* mentionne* plus fuge hinzu erganz* erwahn* nenne* mehr добав*
    упомян* укажи* больше 加上 加入 添加 提到 追加 入れて 넣어*
""")
# These set the same thing right in each message, or pick among drafts. No skill could learn them.
PARTICULARS = Terms("""
    option variant* opcion opcao вариант* 方案 案 name spelled spelt typo nombre llama
    nome chama nom prenom appelle heisst имя зовут 名字 名前 이름
""")
FILLER = (
    vocabulary.ASSENT
    | vocabulary.DAYS
    | vocabulary.MONTHS
    | vocabulary.LETTERS
    | _MORE
    | Terms("""
        a an the it its this that these those them he she him her his they their i me my we us our
        you your s t m re ll d is are was be do does can could would should will let lets make keep
        take leave put get change rewrite reword redo try again use to of in on at for from with
        about as so too very much bit little lot just also still even really quite slightly now all
        any some one part line sentence paragraph bit_about stuff thing good great nice looks fine
        hmm actually maybe want need like instead pls first second last
        el la los las un una lo le les se de del al en con por para que es esto eso mi su tu hazlo
        hazla haz pon cambia puedes poco muy algo frase parte gracias
        o os um uma do da dos das na em com isso meu minha deixa deixe faca faz pouco
        mude troque obrigad*
        l une du des ce ca cette au aux sur ne n il te vous plait stp svp peux rends fais mets peu
        phrase merci change
        der die das den dem ein eine einen es er sie ist mit zu zum zur im am vom von fur noch mal
        etwas bisschen mach mache lass lasse nimm kannst satz danke andere schreib
        это его ее в на с о про по к сделай пожалуйста немного чуть еще можно спасибо фразу
        请 把 的 了 一 点 些 再 改 得 这 个 下 吧 句 を は が に の も っ と し て く だ さ い
        좀 더 조금 해줘 해주세요
    """)
)
