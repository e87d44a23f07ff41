# The wording by which a run's outcome is judged, by language. Each entry is a regular expression, searched for in one
# folded (lower-case, NFKC) text with its accents removed, so write none. All languages apply at once.
#
# An application's messages:
#   labels:     a word that is an error message by itself, or before a colon or a code ("Error", "Error 404: ...")
#   errors:     the wording of a failure
#   harmless:   wording that is cut out first, since it only resembles a failure
#   busy:       a message about work in progress
#   finished:   a message about work that is done
# Whole captions:
#   save, submit, acknowledge, cancel, discard, undo
# Titles:
#   modified:   the word that marks unsaved changes
#   save_title: a dialog that is a part of saving
#   confirm_title: a dialog that asks before it acts
#   tip:        a dialog that an application shows unasked, and that needs no answer
# A task:
#   asks_change, asks_save, asks_no_save, asks_open (to leave a dialog open)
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
    - \b(can't|cannot) wait\b|\b(that|which|you) (cannot|can't) be\b|\b(may|might) not\b.*
  busy:
    - ^(saving|sending|submitting|uploading|exporting|processing|copying|moving|writing|syncing|posting|adding|creating|updating|deleting|printing|working)\b.{0,60}(\.\.+|\d+ ?%)$
    - ^(saving|sending|submitting|uploading|exporting|processing|save document)$
    - \b(please wait|one moment|just a moment)\b|\bin progress\.\.+$
  finished:
    - \b(saved|stored|sent|submitted|added|created|updated|posted|published|applied|confirmed|booked|done|completed?|success\w*|thanks?)\b
  save:
    - save( as| all| file| document)?
  submit:
    - save.*|submit.*|send|apply|add|create|update|confirm|post|publish
  acknowledge:
    - ok|okay|dismiss|got it|close
  cancel:
    - cancel|close|quit|exit
  discard:
    - don't save|do not save|discard( changes| all)?|(close|quit|exit) without saving|leave( page)?
  undo:
    - undo(:.*)?
  modified:
    - modified|edited|unsaved
  save_title:
    - ^(save|export)\b
  confirm_title:
    - ^(confirm|question)
  tip:
    - tip of the day|did you know|^welcome\b|what's new
  asks_change:
    - (^|[.;,:] |\b(and|then|please|you) )(move|rename|delete|remove|copy|save|create|write|send|add|insert|replace|change|edit|set|submit|fill|type|enter|sort|export|upload|put|append|update|book|order|pay|make)\b
  asks_save:
    - \b(save|submit)\b
  asks_no_save:
    - \b(don't|do not|never|without|no need to) (save|saving|submit|submitting|send|sending)\b|\b(leave|keep)\b.{0,40}\b(unsaved|unsent)\b
  asks_open:
    - \b(leave|keep)\b.{0,60}\bopen\b|\b(open|show|bring up)\b(?!.*\b(and|then)\b).{1,50}\bdialog\W*$
zh:
  labels:
    - 错误|錯誤|出错|出錯
  errors:
    - 失败|失敗(?!し|する)|无法|無法|出错了|出錯了|(发生|出现|發生|出現)了?.{0,4}(错误|錯誤)|未能|未成功|不成功
    - (不能为空|不能為空|不正确|不正確|无效|無效|不合法|已存在|不存在|被拒绝|被拒絕|拒绝访问|权限不足|有误|有誤|[码式证络统][错錯]误)[。!,]?($|请)
    - 出错($|:)|^(无效|找不到|不能)
  harmless:
    - (没有|沒有|无|無|0 ?[个個条項项]?)(错误|錯誤|失败|失敗)
    - (失败|失敗|错误|錯誤) ?:? ?0
    - (无法|無法)(撤销|撤消|撤銷|恢复|復原)
    - ^(如果|若|如何).*
  busy:
    - ^正在(保存|儲存|发送|傳送|提交|上传|上傳|导出|匯出|处理|處理|复制|複製|移动|写入|同步)
    - (保存|儲存|发送|提交|上传|导出|处理|處理)中\.*$|请稍[候等]|請稍[候等]
  finished:
    - 成功|完成|已(保存|儲存|提交|发送|添加|创建|更新)
  save:
    - 保存|另存为|儲存|另存新檔|全部保存
  submit:
    - 保存.*|儲存.*|提交.*|发送|傳送|应用|添加|新增|创建|确认|发布
  acknowledge:
    - 确定|確定|好的?|知道了|关闭|關閉
  cancel:
    - 取消|关闭|關閉|退出
  discard:
    - 不保存|不要保存|不儲存|不要儲存|放弃(更改|修改)?|丢弃|捨棄|离开|離開
  undo:
    - 撤[销消]|復原
  modified:
    - 已修改|已编辑|已編輯|未保存
  save_title:
    - ^(保存|另存|儲存|导出|匯出)
  confirm_title:
    - ^(确认|確認)
  tip:
    - 每日(提示|贴士)|[你您]知道吗|^欢迎
  asks_change:
    - 移动|移到|重命名|改名|删除|复制|保存|另存|创建|新建|写入|发送|添加|插入|替换|修改|改成|改为|设置为|提交|填写|输入|导出|上传
  asks_save:
    - 保存|另存|儲存|存为|存到|提交
  asks_no_save:
    - (不要?|不用|不必|无需|别)(保存|儲存|提交|发送)
  asks_open:
    - 不要关|保持.{0,20}打开|打开[^,;]{1,20}对话框。?$
ja:
  labels:
    - エラー
  errors:
    - 失敗しました|できません|エラーが(発生|あり)|(無効|必須|不正)(です|な)|正しくありません|見つかりません|されませんでした|拒否されました
    - (え|け|め|れ|せ|り|き)ませんでした|[えけめれせ]ません|(エラー|失敗)(です)?。?($|:)
  harmless:
    - エラー(は|が)(ありません|見つかりません)
    - (元に戻す|取り消す)ことはできません|(元に戻せ|取り消せ)ません|(復元|復旧)できません|(エラー|問題|変更)は(あり|見つかり)ませんでした
    - .*場合.*
  busy:
    - (保存|送信|処理|アップロード|エクスポート|コピー)(中|しています)[.。]*$|お待ちください
  finished:
    - しました|されました|完了
  save:
    - 上書き保存|名前を付けて保存
  submit:
    - 送信|適用|追加|登録
  acknowledge:
    - 閉じる
  cancel:
    - キャンセル|閉じる
  discard:
    - 保存しない|破棄|保存せずに閉じる
  undo:
    - 元に戻す
  modified:
    - 変更あり|編集済み
  save_title:
    - 保存$
  confirm_title:
    - 確認$
  tip:
    - 今日のヒント
  asks_change:
    - (移動|削除|コピー|作成|送信|追加|変更|入力)して
  asks_save:
    - 送信して
  asks_no_save:
    - 保存(しない|せず)
  asks_open:
    - 開いたまま
ko:
  labels:
    - 오류|에러|실패
  errors:
    - 실패(했|하였|$)|수 없(습니다|음)|못했습니다|오류가 발생|(올바르지|유효하지|되지) 않(습니다|았습니다|은)|잘못된|거부되었
    - (중|데|설정) 오류|(오류|실패)( 발생)?($|:| \()
  harmless:
    - 오류(가)? 없
    - (취소할|되돌릴) 수 없
    - .*경우.*
  busy:
    - (저장|전송|처리|업로드|복사|내보내는|보내는) ?중(입니다)?\.*$|기다려 ?주
  finished:
    - 되었습니다|했습니다|완료
  save:
    - 저장|다른 이름으로 저장
  submit:
    - 저장|제출|보내기|적용|추가
  acknowledge:
    - 확인|닫기
  cancel:
    - 취소|닫기
  discard:
    - 저장 ?안 ?함|저장하지 않음|버리기
  undo:
    - 실행 취소
  modified:
    - 수정됨|편집됨
  save_title:
    - 저장$
  confirm_title:
    - 확인$
  tip:
    - 오늘의 팁
  asks_change:
    - (이동|삭제|복사|저장|생성|추가|변경|입력)(해|하세요|하고)
  asks_save:
    - 저장|제출
  asks_no_save:
    - 저장하지
  asks_open:
    - 열어 ?(두|둔)
de:
  labels:
    - fehler|fehlgeschlagen|abgelehnt|ungultig
  errors:
    - \b(fehlgeschlagen|fehler (ist )?aufgetreten|zugriff verweigert|keine berechtigung|schiefgelaufen)\b
    - \b(konnte|konnten|kann|konnen)\b.{0,80}\bnicht\b
    - ^(fehler bei|ungultige[rs]? )
    - \bnicht (gespeichert|gesendet|gefunden|moglich)\b
    - \b(ist (ungultig|erforderlich|ein pflichtfeld)|existiert (bereits|nicht)|wurde abgelehnt)[.!]?$
    - \b(gescheitert|schlug fehl)\b
  harmless:
    - \b(keine?|0|ohne) fehler\b
    - \bfehler ?:? 0\b
    - \bnicht (mehr )?ruckgangig\b
    - ^(wenn|falls)\b.*
  busy:
    - \bwird (gespeichert|gesendet|hochgeladen|verarbeitet|exportiert|kopiert) ?\.*$|\bbitte warten\b
  finished:
    - \b(gespeichert|gesendet|hinzugefugt|erfolgreich|danke)\b
  save:
    - speichern( unter)?
  submit:
    - speichern|(ab)?senden|ubernehmen|anwenden|hinzufugen
  acknowledge:
    - schliessen
  cancel:
    - abbrechen|schliessen|beenden
  discard:
    - nicht speichern|(anderungen )?verwerfen|schliessen ohne (zu )?speichern|verlassen
  undo:
    - ruckgangig(:.*)?
  modified:
    - geandert|bearbeitet
  save_title:
    - \b(speichern|exportieren)\b
  confirm_title:
    - \bbestatigen$|^(bestatigung|frage)
  tip:
    - tipp des tages|wussten sie
  asks_change:
    - \b(verschiebe|benenne|losche|kopiere|speichere|erstelle|schreibe|sende|andere|fuge)n?\b
  asks_save:
    - \bspeicher[en]\b
  asks_no_save:
    - \b(nicht|ohne)( zu)? speichern\b|\bspeichere\b.{0,20}\bnicht\b
  asks_open:
    - \b(offen|geoffnet) lassen\b|\blass\b.{0,40}\b(offen|geoffnet)\b
fr:
  labels:
    - erreur|echec|refusee?|invalide
  errors:
    - \b(impossible d[e']|a echoue|n'a pas pu|n'a pas ete (enregistr|envoy)|ne peut pas etre|(acces|permission) (refuse|non accorde))
    - \berreur (s'est produite|est survenue)\b
    - ^(echec d[eu]|erreur lors)\b
    - \b(invalide|n'est pas valide|non valide|incorrecte?|introuvable|est (obligatoire|requise?)|existe deja|non enregistree?)[ .!]*$
    - ^erreur (de|d'|en)|\bnon valide\b
  harmless:
    - \b(aucune?|0|sans|pas d')\s?(erreur|echec)
    - \bne peut pas etre annulee?\b
    - ^(si|en cas)\b.*
  busy:
    - ^(enregistrement|envoi|traitement|televersement|exportation|copie)( en cours\b| ?\.\.+$)|\bveuillez patienter\b
  finished:
    - \b(enregistree?|envoyee?|ajoutee?|succes|merci)\b
  save:
    - enregistrer( sous)?
  submit:
    - enregistrer|envoyer|valider|appliquer|ajouter
  acknowledge:
    - fermer
  cancel:
    - annuler|fermer|quitter
  discard:
    - ne pas enregistrer|abandonner|fermer sans enregistrer
  undo:
    - annuler(:.*)?
  modified:
    - modifie
  save_title:
    - ^(enregistrer|exporter)\b
  confirm_title:
    - ^confirm
  tip:
    - astuce du jour|le saviez-vous
  asks_change:
    - \b(deplace|renomme|supprime|copie|enregistre|cree|envoie|ajoute|modifie)[rz]?\b
  asks_save:
    - \b(enregistre|sauvegarde)[rz]?\b
  asks_no_save:
    - \b(sans|ne pas) (l')?(enregistrer|sauvegarder)\b|\benregistrez? pas\b
  asks_open:
    - \blaisse[rz]?\b.{0,40}\bouverte?\b
es:
  labels:
    - error|fallo|rechazad[oa]
  errors:
    - \b(no se (pudo|puede|pudieron|ha podido|ha guardado|guardo|envio|encontro)|ha fallado|(acceso|permiso) denegado)\b
    - \b(se (ha producido|produjo)|ha ocurrido|ocurrio|hubo) un error\b
    - ^(error|fallo) al\b
    - \b(no (es )?valid[oa]|invalid[oa]|incorrect[oa]|es obligatori[oa]|ya existe|no guardad[oa]|no encontrad[oa])[.!]?$
    - \bno se (pueden|han podido|ha encontrado)\b|^fallo |\bno valid[oa]\b
  harmless:
    - \b(sin|0|ningun) error(es)?\b
    - \bno se puede deshacer\b
  busy:
    - ^(guardando|enviando|procesando|subiendo|exportando|copiando)\b.{0,60}\.\.+$|\bespere,? por favor\b
  finished:
    - \b(guardad|enviad|anadid)[oa]\b|\b(exito|gracias)\b
  save:
    - guardar( como)?
  submit:
    - guardar|enviar|aplicar|anadir|agregar
  acknowledge:
    - aceptar|cerrar
  cancel:
    - cancelar|cerrar|salir
  discard:
    - no guardar|descartar|cerrar sin guardar
  undo:
    - deshacer(:.*)?
  modified:
    - modificado
  save_title:
    - ^(guardar|exportar)\b
  confirm_title:
    - ^(confirm|pregunta)
  tip:
    - consejo del dia
  asks_change:
    - \b(mueve|renombra|elimina|borra|copia|guarda|crea|escribe|envia|anade|cambia)(lo|la)?\b
  asks_save:
    - \bguardar?(lo|la)?\b
  asks_no_save:
    - \bsin guardar|\bno (lo |la )?guardes\b
  asks_open:
    - \bdeja\b.{0,40}\babiert[oa]\b
pt:
  labels:
    - erro|falha|falhou|recusad[oa]
  errors:
    - \b(nao (foi|e) possivel|nao foi (salv|guardad|enviad)[oa]|ocorreu um erro|falhou|acesso negado|permissao negada)\b
    - ^(erro|falha) (ao|na|no)\b
    - \b(nao e valid[oa]|incorret[oa]|e obrigatori[oa]|ja existe|nao encontrad[oa])[.!]?$
    - ^(impossivel|falha em) |\binvalid[oa]s?\b
  harmless:
    - \b(sem|0|nenhum) erros?\b
    - \bnao e possivel desfazer\b
    - ^(caso|se voce)\b.*
  busy:
    - ^(salvando|a guardar|a enviar|processando)\b.{0,60}\.\.+$|\baguarde\b
  finished:
    - \b(salvo|adicionad[oa]|sucesso|obrigad[oa])\b
  save:
    - salvar( como)?
  submit:
    - salvar|adicionar
  acknowledge:
    - fechar
  cancel:
    - fechar|sair
  discard:
    - nao (salvar|guardar)|fechar sem (salvar|guardar)
  undo:
    - desfazer(:.*)?
  modified:
    - editado
  save_title:
    - ^salvar\b
  confirm_title:
    - ^pergunta
  tip:
    - dica do dia
  asks_change:
    - \b(mova|renomeie|exclua|apague|salve|crie|escreva|envie|adicione|altere)\b
  asks_save:
    - \b(salve|salvar|guarde)\b
  asks_no_save:
    - \bsem (salvar|guardar)\b|\bnao (salve|guarde)\b
  asks_open:
    - \bdeixe\b.{0,40}\babert[oa]\b
it:
  labels:
    - errore|fallit[oa]|rifiutat[oa]
  errors:
    - \b(impossibile \w|non riuscit[oa]|non e stat[oa] (possibile|salvat|inviat)|si e verificato un errore|(accesso|permesso) negato)
    - ^errore (durante|nel|di)
    - \b(non (e )?valid[oa]|errat[oa]|fallit[oa]|e obbligatori[oa]|esiste gia|non trovat[oa]|non salvat[oa])[.!]?$
    - \bnon (e )?valid[oa]\b
  harmless:
    - \b(nessun|0|senza) error[ei]\b
  busy:
    - ^(salvataggio|invio|elaborazione|esportazione|copia)( in corso\b| ?\.\.+$)|\battendere\b
  finished:
    - \b(salvat|inviat|aggiunt)[oa]\b|\bgrazie\b
  save:
    - salva( con nome| come)?
  submit:
    - salva|invia|applica|aggiungi
  acknowledge:
    - chiudi
  cancel:
    - annulla|chiudi|esci
  discard:
    - non salvare|scarta|chiudi senza salvare
  undo:
    - annulla(:.*)?
  modified:
    - modificato
  save_title:
    - ^(salva|esporta)\b
  confirm_title:
    - ^(conferma|domanda)
  tip:
    - suggerimento del giorno
  asks_change:
    - \b(sposta|rinomina|cancella|salva|scrivi|invia|aggiungi|modifica)(lo|la)?\b
  asks_save:
    - \bsalva(lo|la|re)?\b
  asks_no_save:
    - \b(senza|non) salvar
  asks_open:
    - \blascia\b.{0,40}\bapert[oa]\b
ru:
  labels:
    - ошибка|сбои|отклонено
  errors:
    - \b(не удалось|не удается|невозможно \w|(произошла|возникла) ошибка|доступ запрещен|отказано в доступе|что-то пошло не так)
    - ^(ошибка|сбои|неверн\w+|недопустим\w+|некорректн\w+) \w
    - \b(не (сохранен|отправлен|наиден)[аоы]?|уже существует|обязательно для заполнения)[.!]?$
    - ^(недеиствительн|неправильн)\w+ \w|\bпроизошел сбои\b
  harmless:
    - \b(нет|без|0) ошибок\b
    - \bневозможно (будет )?отменить\b
    - ^если\b.*
  busy:
    - ^(сохранение|отправка|обработка|экспорт|копирование)\b.{0,60}\.\.+$|\bподождите\b
  finished:
    - \b(сохранен|отправлен|добавлен)[аоы]?\b|успешно|спасибо
  save:
    - сохранить( как)?
  submit:
    - сохранить|отправить|применить|добавить
  acknowledge:
    - ок|закрыть
  cancel:
    - отмена|отменить|закрыть|выход
  discard:
    - не сохранять|закрыть без сохранения|отклонить
  undo:
    - отменить(:.*)?
  modified:
    - изменен[оа]?
  save_title:
    - ^(сохран|экспорт)
  confirm_title:
    - ^(подтвер|вопрос)
  tip:
    - совет дня
  asks_change:
    - \b(перемести|переименуи|удали|скопируи|сохрани|создаи|напиши|отправь|добавь|измени)(те|ть)?\b
  asks_save:
    - \bсохрани
  asks_no_save:
    - \bне сохраня|\bбез сохранения\b
  asks_open:
    - \bоставь(те)?\b.{0,40}\bоткрыт
