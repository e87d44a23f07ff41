# How each language negates a word, so that `expect "saved"` fails on "not saved". Entries are regular expressions,
# in lower case, and every language applies at once.
#
# before:  negates what follows it.
# between: may stand between that and the negated word, as in "could not be saved".
# after:   negates what it follows.
en:
  before: [not, cannot, never, "no", non, nothing, none, without, "\\w+n['’]t", failed to, unable to]
  between: [be, been, being, yet, get, longer, successfully, fully, currently, properly, correctly, completely, all, a, an,
    is, are, was, were, has, have, could, "(?:change|file|item|record)s?", data]
de:
  before: [nicht, nie, niemals, nichts, "kein\\w{0,2}", ohne]
  between: [mehr, erfolgreich, vollständig, "wurden?", änderungen]
fr:
  before: [pas, non, jamais, rien, "aucune?", sans, impossible de]
  between: [été, encore, pu, être]
es:
  before: ["no", nunca, nada, sin]
  between: [se, ha, han, fue, está, sido, pudo, podido]
pt:
  before: [não, nunca, nada, sem]
  between: [foi, está, pôde, ser, possível]
it:
  before: [non, mai, "nessuna?", senza, impossibile]
  between: [è, "stat[oaie]", ancora]
ru:
  before: [не, нет, без, невозможно]
  between: ["был[аои]?", удалось, может, быть]
zh:
  before: [不, 未, 没, 沒, 无, 無, 非]
  between: [有, 能, 法, 被, 曾, 可, 是, 成功, 保存, 提交, 发送, 支付, 连接, 登录, 上传, 下载, 操作]
  after: [失败, 失敗, 不成功, 未成功, 不了]
ja:
  after: ["[ぁ-ん]{0,8}(?:ません|ない|なかった)", "[にが]失敗"]
ko:
  before: ['안(?=\s)', 못, 미, 불]
  after: ["[가-힣]{0,3}지\\s?(?:않|못)", "[가-힣]?\\s?실패", "[가-힣]?\\s?수\\s?없", "\\s?안\\s?[됨됩]"]
