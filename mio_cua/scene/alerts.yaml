# How applications word their messages, by language. Each entry is a regular expression, searched for in one folded
# (lower-case, NFKC) message with its accents removed, so write none. All languages apply at once.
#   labels:   a word that is an error message by itself, or before a colon or a code ("Error", "Error 404: ...")
#   errors:   the wording of a failure
#   harmless: wording that is cut out first, since it only resembles a failure
#   busy:     a message about work in progress
en:
  labels:
    - error|fatal error|failed|failure|rejected|declined|denied|forbidden|unauthori[sz]ed|invalid
  errors:
    - \b(could not|couldn't|cannot|can not|can't|unable to|failed to|was not able to) \w
    - \w (failed|was (rejected|declined|denied|unsuccessful)|timed out)\b
    - \b(an?|unexpected|unknown|internal|server|network|syntax|write|read) error( (has )?occurred|[.!:]|$)
    - \bthere (was|were|is|are) (an? |some |\d+ )?(error|problem)
    - ^error (while|when|during|(?!handling|reporting|logging|checking|tracking|monitoring)\w+ing)\b
    - \b(something went wrong|(access|permission) (is )?denied|no space left|disk (is )?full|no such file)\b
    - \bnot (been )?(saved|sent|stored|submitted|added|created|updated|deleted|accepted)\b
    - \b(is|are) (not (a )?valid|invalid|incorrect|not allowed|already (taken|in use))\b
    - ^(invalid|incorrect|wrong) \w
    - ^[^*]{1,40} is required[.!]?$
    - \b(already exists|does not exist|doesn't exist|(do|does) not match|don't match)[.!]?$
    - \b(file|page|record|user|account|404) (was )?not found\b
    - ^please (enter a valid|fill (out|in) this field|correct|fix|match the requested format|include an)\b
  harmless:
    - \b(no|0|zero|without( any)?) (errors?|failures?|problems?|failed)\b
    - \b(errors?|failed|failures?|rejected|invalid) ?[:=] ?(0|none)\b
    - \b(cannot|can not|can't) be (undone|reversed|recovered|restored|changed later)\b
    - ^(if|when|in case|why|how|what)\b.*
    - \b(can't|cannot) wait\b
  busy:
    - ^(saving|sending|submitting|uploading|exporting|processing|copying|moving|writing|syncing|posting|adding|creating|updating|deleting|printing|working)\b.{0,60}(\.\.+|\d+ ?%)$
    - ^(saving|sending|submitting|uploading|exporting|processing|save document)$
    - \bplease wait\b
zh:
  labels:
    - 错误|錯誤|出错|出錯
  errors:
    - 失败|失敗(?!し|する)|无法|無法|出错了|出錯了|(发生|出现|發生|出現)了?.{0,4}(错误|錯誤)|未能|未成功|不成功
    - (不能为空|不能為空|不正确|不正確|无效|無效|不合法|已存在|不存在|被拒绝|被拒絕|拒绝访问|权限不足|有误|有誤|[码式证络统][错錯]误)[。!,]?($|请)
  harmless:
    - (没有|沒有|无|無|0 ?[个個条項项]?)(错误|錯誤|失败|失敗)
    - (失败|失敗|错误|錯誤) ?:? ?0
    - (无法|無法)(撤销|撤消|撤銷|恢复|復原)
    - ^(如果|若|如何).*
  busy:
    - ^正在(保存|儲存|发送|傳送|提交|上传|上傳|导出|匯出|处理|處理|复制|複製|移动|写入|同步)
    - (保存|儲存|发送|提交|上传|导出|处理|處理)中\.*$|请稍[候等]|請稍[候等]
ja:
  labels:
    - エラー
  errors:
    - 失敗しました|できません|エラーが(発生|あり)|(無効|必須|不正)(です|な)|正しくありません|見つかりません|されませんでした|拒否されました
  harmless:
    - エラー(は|が)(ありません|見つかりません)
    - (元に戻す|取り消す)ことはできません
    - .*場合.*
  busy:
    - (保存|送信|処理|アップロード|エクスポート|コピー)(中|しています)[.。]*$|お待ちください
ko:
  labels:
    - 오류|에러|실패
  errors:
    - 실패(했|하였|$)|수 없(습니다|음)|못했습니다|오류가 발생|(올바르지|유효하지|되지) 않(습니다|았습니다|은)|잘못된|거부되었
  harmless:
    - 오류(가)? 없
    - (취소할|되돌릴) 수 없
    - .*경우.*
  busy:
    - (저장|전송|처리|업로드|복사|내보내는|보내는) ?중(입니다)?\.*$|기다려 ?주
de:
  labels:
    - fehler|fehlgeschlagen|abgelehnt|ungultig
  errors:
    - \b(fehlgeschlagen|fehler (ist )?aufgetreten|zugriff verweigert|keine berechtigung|schiefgelaufen)\b
    - \b(konnte|konnten|kann|konnen)\b.{0,80}\bnicht\b
    - ^(fehler bei|ungultige[rs]? )
    - \bnicht (gespeichert|gesendet|gefunden|moglich)\b
    - \b(ist (ungultig|erforderlich|ein pflichtfeld)|existiert (bereits|nicht)|wurde abgelehnt)[.!]?$
  harmless:
    - \b(keine?|0|ohne) fehler\b
    - \bfehler ?:? 0\b
    - \bnicht (mehr )?ruckgangig\b
    - ^(wenn|falls)\b.*
  busy:
    - \bwird (gespeichert|gesendet|hochgeladen|verarbeitet|exportiert|kopiert) ?\.*$|\bbitte warten\b
fr:
  labels:
    - erreur|echec|refusee?|invalide
  errors:
    - \b(impossible d[e']|a echoue|n'a pas pu|n'a pas ete (enregistr|envoy)|ne peut pas etre|(acces|permission) (refuse|non accorde))
    - \berreur (s'est produite|est survenue)\b
    - ^(echec d[eu]|erreur lors)\b
    - \b(invalide|n'est pas valide|non valide|incorrecte?|introuvable|est (obligatoire|requise?)|existe deja|non enregistree?)[ .!]*$
  harmless:
    - \b(aucune?|0|sans|pas d')\s?(erreur|echec)
    - \bne peut pas etre annulee?\b
    - ^(si|en cas)\b.*
  busy:
    - ^(enregistrement|envoi|traitement|televersement|exportation|copie)( en cours\b| ?\.\.+$)|\bveuillez patienter\b
es:
  labels:
    - error|fallo|rechazad[oa]
  errors:
    - \b(no se (pudo|puede|pudieron|ha podido|ha guardado|guardo|envio|encontro)|ha fallado|(acceso|permiso) denegado)\b
    - \b(se (ha producido|produjo)|ha ocurrido|ocurrio|hubo) un error\b
    - ^(error|fallo) al\b
    - \b(no (es )?valid[oa]|invalid[oa]|incorrect[oa]|es obligatori[oa]|ya existe|no guardad[oa]|no encontrad[oa])[.!]?$
  harmless:
    - \b(sin|0|ningun) error(es)?\b
    - \bno se puede deshacer\b
  busy:
    - ^(guardando|enviando|procesando|subiendo|exportando|copiando)\b.{0,60}\.\.+$|\bespere,? por favor\b
pt:
  labels:
    - erro|falha|falhou|recusad[oa]
  errors:
    - \b(nao (foi|e) possivel|nao foi (salv|guardad|enviad)[oa]|ocorreu um erro|falhou|acesso negado|permissao negada)\b
    - ^(erro|falha) (ao|na|no)\b
    - \b(nao e valid[oa]|incorret[oa]|e obrigatori[oa]|ja existe|nao encontrad[oa])[.!]?$
  harmless:
    - \b(sem|0|nenhum) erros?\b
    - \bnao e possivel desfazer\b
    - ^(caso|se voce)\b.*
  busy:
    - ^(salvando|a guardar|a enviar|processando)\b.{0,60}\.\.+$|\baguarde\b
it:
  labels:
    - errore|fallit[oa]|rifiutat[oa]
  errors:
    - \b(impossibile \w|non riuscit[oa]|non e stat[oa] (possibile|salvat|inviat)|si e verificato un errore|(accesso|permesso) negato)
    - ^errore (durante|nel|di)
    - \b(non (e )?valid[oa]|errat[oa]|fallit[oa]|e obbligatori[oa]|esiste gia|non trovat[oa]|non salvat[oa])[.!]?$
  harmless:
    - \b(nessun|0|senza) error[ei]\b
  busy:
    - ^(salvataggio|invio|elaborazione|esportazione|copia)( in corso\b| ?\.\.+$)|\battendere\b
ru:
  labels:
    - ошибка|сбои|отклонено
  errors:
    - \b(не удалось|не удается|невозможно \w|(произошла|возникла) ошибка|доступ запрещен|отказано в доступе|что-то пошло не так)
    - ^(ошибка|сбои|неверн\w+|недопустим\w+|некорректн\w+) \w
    - \b(не (сохранен|отправлен|наиден)[аоы]?|уже существует|обязательно для заполнения)[.!]?$
  harmless:
    - \b(нет|без|0) ошибок\b
    - \bневозможно (будет )?отменить\b
    - ^если\b.*
  busy:
    - ^(сохранение|отправка|обработка|экспорт|копирование)\b.{0,60}\.\.+$|\bподождите\b
