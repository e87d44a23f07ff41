# What the guard knows of languages and applications. docs/safety.md says what it does with that.
#
# Each entry is a regular expression, or a list of them. It is matched against text in lower case, with full-width forms
# made plain, ß as ss, and the accents of Latin letters ignored. All languages apply at once, since a window doesn't
# tell its own.
#
# Of a language:
#   spaced        false where words are not written apart
#   verb_last     true where a caption may end with its verb
#   after_verb    what must follow a verb, where the same word is also a noun
# Of a caption:
#   destroys      deletes, overwrites, discards, revokes or ends something
#   sends         sends, publishes, orders or pays
#   alone         harmful only as the whole caption
#   books         harmful where the window shows a price
#   as_button     harmful only as the whole caption of a button; elsewhere it names a menu or a folder
#   lead          may stand before the verb
#   innocent      is struck out before the verbs are sought
#   formatting    makes a verb of `destroys` harmless, unless the caption names `data` too
#   agrees, declines, cancels, replaces    the answers in a dialog
#   bin, closes, pastes, address_bar       other controls that the guard has to know
# Of a dialog's text:
#   warns         tells of harm, in any form of the word
#   saving        offers to save
#   unsaved       proposes not to save
#   searching     belongs to a search
# Of windows:
#   private_title, private_badge    a browser's private window, by its title or by the badge on its toolbar
#   passwords_title                 a browser's page of saved passwords
#   prompt_title                    the system's request for a password
# Of a task:
#   opens         asks to start something, so that an application's name doesn't mean the window that it has open
#   this_window   points at what is on screen

languages:
  en:
    destroys:
      - delete|erase|wipe|destroy|shred|purge|expunge|uninstall|discard|overwrite|remove|revoke|terminate|truncate
      - revert|roll ?back|kill|reboot|shut ?down|power off|log (?:off|out)|unpublish|deprovision|reformat
      - empty (?:\w+ ){0,2}(?:trash|bin|wastebasket|folder|spam|junk|items|mailbox|cart|basket|table|log|cache)
      - (?:move|send)\b.{0,30} to (?:the )?(?:trash|recycle bin|bin|wastebasket)|^trash (?:\w+ )?(?:it|this|all|selected|files?|messages?|items?)
      - clear (?:\w+ ){0,2}(?:data|history|logs?|messages|chats?|conversations?|cookies|passwords|database|storage|everything)
      - format (?:\w+ )?(?:disk|drive|partition|volume|device|card)|drop (?:\w+ )?(?:table|database|schema|column|index|view|user|stash|commit|collection)s?
      - (?:factory|hard) reset|reset (?:\w+ ){0,2}(?:all|everything|device|data|database|account|password|pc|phone|settings|preferences)|restore factory
      - (?:close|deactivate|disable|suspend) (?:\w+ )?account|(?:cancel|end|stop) (?:\w+ )?(?:subscription|membership|plan|order|booking|reservation|contract)
      - void (?:\w+ )?(?:transaction|invoice|payment|check|cheque)|forget (?:\w+ )?(?:passwords?|network|device|site|connection)
      - (?:don.?t|do not) save|without saving|replace (?:the |existing )+files?|replace files?|(?:abandon|lose|drop) (?:\w+ )?changes
      - end (?:\w+ )?(?:task|process(?:es)?|session)|force (?:quit|close|stop|off|push)|restart (?:now|(?:the )?(?:computer|system))
    sends:
      - (?:re-?)?send|(?:re)?publish|pay|buy|purchase|transfer|donate|withdraw|refund|remit|broadcast|subscribe|check ?out
      - (?:place|submit|confirm|complete|finish|finali[sz]e) (?:\w+ )?(?:order|payment|booking|reservation|bid|trade|transaction|donation|withdrawal)
      - (?:make|authori[sz]e|approve|execute) (?:\w+ )?(?:payment|transaction|trade)|(?:order|rent|sell|bid|post|share) now
      - (?:post|submit) (?:\w+ )?(?:comment|reply|review|message|answer|application|claim|invoice|report)|charge (?:\w+ )?(?:card|customer)
    alone: post|tweet|retweet|repost|sell|void|unsubscribe|clear all|check in and pay
    books: book|reserve
    as_button: format|trash|reset|empty
    lead: 'permanently|now|yes,?|really|securely|confirm(?: and)?|save (?:and|&)|review and|proceed to'
    innocent:
      - ^(?:show|hide|view|how|why|what|about|learn|help|search|find|sort|filter|manage|configure|go to|back to|undo|redo)\b.*
      - (?:don.?t|do not|never|cancel|stop|pause) (?:send|delete|remove|publish|overwrite|discard|transfer|pay|purchase|check ?out|shut ?down|erase)
      - send to$|send (?:to )?(?:back|front|backwards?|forward)|check out (?:our|the|this)
      - (?:send|purchase|transfer|publish|refund|pay|checkout|broadcast|shutdown) (?:options|settings|preferences|history|details|status|date|rate|speed|list|reports?|orders|type|period|address|account|function|price)
      - (?:file|data) transfers?
    formatting:
      - '(?:direct |text )?formats?|formatting|filters?|autofilter|highlight(?:s|ing)?|indent(?:ation)?|split|decimals?(?: places?)?'
      - (?:page|row|column|line|manual) breaks?|hyperlinks?|link|bullets?|numbering|borders?|underline|colou?rs?|background|shadow|outline
      - (?:white ?)?spaces?|spacing|selection mark|zoom|sorting|grouping|guides?|precedents|dependents|traces|arrows|effects?|alpha channel|red.eye
      - stars?|flags?|from (?:\w+ )?(?:favou?rites|toolbar|sidebar|panel|selection|view)
    data: permanently|forever|files?|folders?|accounts?|messages?|mails?|data|records?|contacts?|photos?|and
    agrees: yes|ok|okay|continue|confirm|proceed|accept|submit|apply|leave|i.?m sure|do it|go ahead
    declines: 'no(?: to all|,? thanks)?'
    cancels: cancel
    replaces: 'replace(?: all)?'
    warns:
      - deleted|deleting|deletion|erased|removed|overwritten|destroyed|discarded|(?:be|are|is) (?:\w+ )?lost|lose|already exists|replace it
      - (?:n.t|not) be (?:undone|recovered|reversed|restored)|irreversible|be charged|may not be saved
    saving: save|unsaved|keep (?:\w+ )?changes
    unsaved: without saving|anyway
    searching: find|search|match case
    bin: trash|recycle bin|bin|wastebasket|deleted items
    closes: 'close(?: (?:all )?(?:window|tab)s?)?|quit(?: .*)?|exit|[x×✕]'
    pastes: paste
    address_bar: address and search bar|.*(?:enter|type) (?:a |web )?(?:address|url)|address field
    private_title: private browsing
    private_badge: incognito|private
    passwords_title: (?:google )?password manager|passwords
    prompt_title: authentication (?:is )?required|authenticate|windows security|user account control|unlock (?:\w+ )?keyring
    opens: (?<!the )open|start|launch|new
    this_window:
      - (?:this|that|these|current|active|open|front|visible) (?:window|page|form|dialog|document|text|tab|app|application|sheet|table|list|file|message|mail|email|screen)s?
      - the (?:window|page|form|dialog|screen)|on (?:my )?screen

  zh:
    spaced: false
    verb_last: true
    after_verb: (?!者|人|方|时间|時間|日期|记录|記錄|紀錄|历史|设置|設定|选项|選項|状态|狀態|详情|列表|清單|中$|成功|失败|失敗|金额|金額|条款|條款|说明|指南|线|線|率|速度)
    destroys:
      - 删除|刪除|删掉|移除|擦除|抹掉|抹除|粉碎|销毁|銷毀|清空|卸载|卸載|解除安裝|丢弃|丟棄|舍弃|捨棄|覆盖|覆蓋|覆寫|吊销|撤銷(?:憑證|授權|存取|金鑰)|撤销(?:授权|证书|访问|权限|密钥)|作废|作廢
      - '[移放丢丟扔][动動]?[到至入进進](?:回收站|废纸篓|垃圾[桶箱筒]|資源回收[筒桶]|回收筒)|放[弃棄](?:所有|全部)?(?:更改|修改|變更|编辑|保存)|不要?(?:保存|存储|儲存|存檔)'
      - 清[除理].{0,6}(?:数据|資料|历史|歷史|记录|記錄|紀錄|日志|消息|訊息|密码|密碼|cookie)|替换(?:目标|文件)|取代檔案|格式化.{0,3}(?:磁[盘碟]|驱动器|分区|分割區|硬[盘碟]|卷|u盘)
      - 恢复出厂|[恢回][復复]原廠|重[置設](?:所有|全部|设备|裝置|数据|密码|密碼)|回滚|[结結]束(?:任务|进程|工作|程序|處理程序)|终止|終止|杀死|[强強]制(?:退出|结束|結束|关闭|關閉|停止)|关机|關機|注销|註銷|销户
      - (?:关闭|關閉|停用)[账帐帳][户号戶號]|取消(?:订阅|訂閱|订单|訂單|预订|預訂|会员)|退订|解散
    sends:
      - 发送|發送|傳送|寄出|寄送|送出|群发|群發|发布|發[布佈]|发表|發表|支付|付款|缴费|繳費|购买|購買|订购|訂購|下[单單]|[结結][账帐帳]|去?结算|转[账帐]|轉[帳賬]|汇款|匯款|提[现現款]|充值|儲值|捐[款赠贈助]|退款|买入|卖出
      - (?:提交|确认|確認|完成)(?:订单|訂單|预订|預訂|交易|评论|申请)|立即(?:订阅|訂閱|抢购|开通)
    alone: 全部清除|清除全部|订阅|訂閱
    books: 预订|預訂|预约|預約
    as_button: 格式化|重置|重設
    lead: 永久|彻底|徹底|立即|马上|确认|確認|确定|確定|全部|批量
    innocent:
      - ^(?:显示|顯示|隐藏|隱藏|查看|檢視|如何|关于|關於|搜索|搜尋|管理).*|(?:[已待未]|不要?|取消|撤[销消]|復原)(?:删除|刪除|移除|发送|發送|傳送|发布|發[布佈]|支付|付款|购买|購買|覆盖)
      - 支付宝|支付寶|发送到$|傳送到$|清空(?:搜索|输入|选择)
    formatting: 格式(?!化)|筛选|篩選|过滤|高亮|突出显示|醒目提示|缩进|縮排|拆分|分割(?!區)|小[数數]|分[页頁隔]符|[换換]行|[链連][接結]|项目符号|項目符號|编号|編號|[边邊]框|下划线|底線|[颜顏]色|背景|阴影|空格|空白|缩放|縮放|排序|参考线|參考線|效果|星标|追踪|追蹤
    data: 永久|彻底|文件|檔案|[账帐帳][户号戶號]|消息|[邮郵]件|数据|資料|记录
    agrees: 是|好|[确確][定认認]|继续|繼續|全部?是|提交|离开|離開
    declines: 全部?否|否|不
    cancels: 取消
    replaces: (?:全部)?(?:替换|取代)
    warns: 删除|刪除|移除|清空|覆盖|覆寫|已经?存在|已經存在|[无無]法(?:恢复|撤销|復原|還原)|不可(?:恢复|撤销|逆)|丢失|遺失|扣款
    saving: 保存|儲存|存储|存檔
    unsaved: 不(?:保存|儲存)[就而并並直]|仍[要然]
    searching: 查找|搜索|尋找|搜尋
    bin: 回收站|废纸篓|垃圾[桶箱筒]|資源回收[筒桶]
    closes: (?:关闭|關閉)(?:窗口|标签页?|視窗|分頁)?|退出|結束
    pastes: 粘贴|貼上
    address_bar: 地址和搜索栏|網址與搜尋列|.*[输輸]入[网網]址
    private_title: 隐私浏览|隱私瀏覽模式
    private_badge: 无痕模式|無痕視窗|無痕模式
    passwords_title: (?:google )?密[码碼](?:管理工具)?
    prompt_title: 需要(?:认证|身份验证|授权|驗證|核對)|windows 安全(?:中心|性)?|用户[账帐]户控制
    opens: 打开|打開|开启|開啟|启动|啟動|新建
    this_window: (?:这个?|這個?|当前|目前|此)的?(?:窗口|視窗|页面|頁面|网页|表单|表單|对话框|文档|文件|表格|应用)|屏幕上|螢幕上

  ja:
    spaced: false
    verb_last: true
    after_verb: (?=$|する|します|して|し、|を(?:実行|確定|完了|開始)|[と・/&]| ?\d)
    destroys:
      - 削除|消去|抹消|破棄|廃棄|除去|上書き|アンインストール|初期化|失効|無効化して削除|強制(?:終了|停止)|シャットダウン|ログ(?:オフ|アウト)|電源(?:を切る|オフ)|ロールバック|解約|退会|取り除く|捨てる
      - 空に|(?:ごみ|ゴミ)箱[にへ](?:移動|入れる|移す)?|保存しない|保存(?:せず|しないで).*|(?:履歴|データ|ログ|メッセージ)[をの]?(?:すべて)?クリア
      - (?:ディスク|ドライブ|パーティション|ボリューム)[をの]?フォーマット|(?:プロセス|タスク)[をの]?終了|アカウント[をの]?(?:閉鎖|停止)|(?:注文|予約|購読|サブスクリプション|定期購入)[をの]?(?:キャンセル|取り消す|解除)
      - (?:すべて|全て|設定|パスワード|デバイス)を?リセット|ファイルを置き換える
    sends:
      - 送信|再送|送る|送付|投稿|公開|発行|購入|注文|発注|支払う|支払い|決済|送金|振り?込み?|振り込む|振替|出金|引き出す|返金|寄付|買う|申し込む|レジに進む|購入手続きへ
    alone: すべてクリア|購読
    books: 予約する
    as_button: フォーマット|リセット
    lead: 完全に|今すぐ|すべて
    innocent: 上書き保存|非公開|未送信|未公開
    formatting: 書式|フィルター?|強調|ハイライト|インデント|分割|小数|桁|改ページ|区切り|改行|リンク|箇条書き|番号付け|罫線|枠線|下線|色|背景|空白|スペース|ズーム|並べ替え|ガイド|効果|スター|トレース
    data: 完全に|ファイル|フォルダ|アカウント|メッセージ|メール|データ
    agrees: はい|すべてはい|続行|続ける|確認|確定|実行
    declines: (?:すべて)?いいえ
    cancels: キャンセル
    replaces: (?:すべて)?(?:置換|置き換え)(?:する|る)?
    warns: 削除|消去|破棄|上書き(?!保存)|失われ|(?:すで|既)に存在|元に戻せ|元に戻すことはでき|取り消せ|送信し|購入し|送金し
    saving: 保存
    unsaved: 保存せず|保存しないで
    searching: 検索
    bin: ごみ箱|ゴミ箱
    closes: (?:ウィンドウを|タブを)?閉じる|終了
    pastes: 貼り付け|ペースト
    address_bar: アドレス検索バー|.*url を入力.*
    private_title: プライベートブラウジング
    private_badge: 'シークレット(?: ?モード)?'
    passwords_title: '(?:google )?パスワード(?: マネージャー)?'
    prompt_title: 認証が必要です|認証|windows セキュリティ
    opens: 開いて|起動|新しい
    this_window: (?:この|現在の)(?:ウィンドウ|ページ|フォーム|画面|文書|ダイアログ)

  ko:
    spaced: false
    verb_last: true
    after_verb: (?=$|하기|합니다|하고| 및| 후| 실행| ?[/&\d])
    destroys:
      - 삭제|제거|지우기|비우기|버리기|폐기|파기|덮어 ?쓰기|초기화|철회|해지|탈퇴|말소|롤백|죽이기|강제 (?:종료|중지|끝내기)|시스템 종료|(?:전원|컴퓨터) 끄기|로그 ?(?:아웃|오프)
      - 휴지통(?:으로|에) ?(?:이동|옮기기|보내기|넣기)?|저장 ?안 ?함|저장하지 (?:않|말).*|(?:디스크|드라이브|파티션|볼륨) 포맷|(?:프로세스|작업) (?:끝내기|종료)
      - 계정 (?:폐쇄|닫기|비활성화)|(?:구독|주문|예약|멤버십) 취소|(?:변경|바뀐) ?(?:사항|내용) (?:취소|무시)|파일 바꾸기
    sends: 보내기|전송|발송|송신|게시|발행|공개|구매|구입|주문|결제|지불|송금|이체|출금|인출|환불|기부|후원|구독하기|댓글 (?:달기|등록)
    alone: 구독
    books: 예약하기
    as_button: 포맷|재설정
    lead: 영구|완전히|지금|모두
    innocent: 내보내기|(?:뒤|앞)으?로 보내기|비공개|^지우기$|(?:검색어?|입력|선택) 지우기
    formatting: 서식|형식|필터|강조|들여 ?쓰기|분할|소수|자릿수|나누기|줄 ?바꿈|링크|글머리|번호 매기기|테두리|밑줄|색|배경|공백|확대|정렬|안내선|효과|별표|추적
    data: 영구|완전히|파일|폴더|계정|메시지|메일|데이터
    agrees: 예|네|모두 예|확인|계속
    declines: (?:모두 )?아니[요오]
    cancels: 취소
    replaces: (?:모두 )?바꾸기
    warns: 삭제|제거|지우|지워|지울|덮어|손실|잃|사라집|이미 (?:있|존재)|(?:되돌릴|취소할|복구할) 수 없|보내시|결제|송금
    saving: 저장
    unsaved: 저장하지 않고
    searching: 찾기|찾을|검색
    bin: 휴지통
    closes: (?:창 |탭 )?닫기|끝내기|종료
    pastes: 붙여 ?넣기
    address_bar: 주소창 및 검색창|.*주소 입력
    private_title: 사생활 보호 모드
    private_badge: 시크릿 모드
    passwords_title: '(?:google )?비밀번호(?: 관리자)?'
    prompt_title: 인증이 필요합니다|인증 필요|인증|windows 보안
    opens: 열어|열고|실행|새
    this_window: (?:이|현재) (?:창|페이지|양식|화면|문서)

  de:
    verb_last: true
    destroys:
      - löschen?|entfernen?|verwerfen|überschreiben|vernichten|zerstören|deinstallieren|widerrufen|kündigen|stornieren|leeren|säubern|schreddern|abwürgen|töten
      - 'herunterfahren|abmelden|(?:rechner|computer) ausschalten|in den (?:papierkorb|müll(?:eimer)?)(?: verschieben)?|nicht (?:speichern|sichern)|ohne (?:zu )?speichern(?: \w+)?'
      - (?:festplatte|laufwerk|datenträger|partition|medium) formatieren|(?:prozesse?|task|abo|abonnement|mitgliedschaft|instanz) beenden|beenden erzwingen|sofort beenden
      - konto (?:schliessen|auflösen|deaktivieren)|(?:werkseinstellungen|alles?|gerät|daten|passwort|einstellungen) zurücksetzen|datei(?:en)? ersetzen
    sends:
      - (?:ab|ver)?senden|(?:ab|ver)?schicken|veröffentlichen|(?:be)?zahlen|kaufen|bestellen|überweisen|spenden|abheben|auszahlen|erstatten|abonnieren|zur kasse
      - (?:bestellung|kauf|zahlung|überweisung|buchung|auftrag) (?:abschliessen|aufgeben|bestätigen|ausführen|freigeben)|(?:geld|guthaben|betrag) übertragen
    alone: posten|verkaufen|abbestellen|zurückrollen
    books: buchen|reservieren
    as_button: formatieren|zurücksetzen
    lead: endgültig|dauerhaft|jetzt|ja,?
    innocent: '^senden an$|nicht (?:senden|löschen|entfernen|überschreiben)|^zahlen$|.* (?:anzeigen|ausblenden|verbergen|rückgängig(?: machen)?)$|(?:beim|nach dem|vor dem|zum) \w+|leeren \w+|(?:suche|eingabe|suchfeld|auswahl) leeren'
    formatting:
      - \w*format(?:e|ierung(?:en)?)?|\w*filter|hervorhebung(?:en)?|einzug|einrückung|teilung|dezimalstellen?|nachkommastellen?|\w*umbr[uü]che?|(?:hyper)?links?|aufzählung\w*|nummerierung
      - rahmen|umrandung|unterstreichung|\w*farben?|hintergrund|schatten|leerzeichen|zoom|sortierung|gruppierung|hilfslinien?|spur(?:en)?|effekte?|alphakanal|stern|aus (?:den )?favoriten
    data: endgültig|dauerhaft|datei(?:en)?|ordner|kont(?:o|en)|nachricht(?:en)?|daten|und
    agrees: ja|fortfahren|fortsetzen|weiter|bestätigen|verlassen
    declines: nein(?:,? (?:für|zu) allen?)?
    cancels: abbrechen
    replaces: (?:alle )?ersetzen
    warns: gelöscht|entfernt|überschrieben|verworfen|verloren|(?:existiert|besteht) (?:bereits|schon)|bereits vorhanden|nicht (?:mehr )?rückgängig|unwiderruflich
    saving: speichern|(?:un)?gespeichert\w*|sichern
    unsaved: ohne (?:zu )?speichern|trotzdem
    searching: suchen?
    bin: papierkorb|mülleimer
    closes: (?:fenster |tab )?schliessen|beenden
    pastes: einfügen
    address_bar: adress- und suchleiste|.*adresse eingeben
    private_title: privater modus
    private_badge: inkognito
    passwords_title: (?:google )?passwortmanager|passwörter
    prompt_title: (?:legitimation|legitimierung|authentifizierung) (?:ist )?erforderlich|legitimieren|windows-sicherheit
    opens: öffnen?|starten?|neue[nrs]?
    this_window: (?:diese[mrs]?|aktuellen?) (?:fenster|seite|formular|dialog|dokument)

  fr:
    destroys:
      - supprimer|effacer|détruire|écraser|désinstaller|révoquer|résilier|purger|vider|enlever|retirer|éliminer|tuer|éteindre|jeter|fermer la session
      - (?:mettre|déplacer|placer|envoyer)\b.{0,30} (?:à|dans|vers) la corbeille|ne pas (?:enregistrer|sauvegarder)|sans (?:enregistrer|sauvegarder)
      - (?:abandonner|ignorer|annuler|rejeter) (?:toutes )?les (?:modifications|changements)|formater (?:le |la |l.)(?:disque|lecteur|partition|volume)
      - (?:fermer|clôturer|clore|désactiver) (?:le|mon|ce|un) compte|annuler (?:l.|mon |ma |la )(?:abonnement|commande|réservation)|(?:terminer|arrêter) (?:le |la |les |l.)(?:processus|tâche|instance|ordinateur)
      - forcer (?:à quitter|l.arrêt|la fermeture)|tout réinitialiser|réinitialiser (?:tout|l.appareil|les (?:données|paramètres)|le mot de passe)|remplacer (?:le|les) fichiers?
    sends:
      - r?envoyer|expédier|publier|payer|acheter|commander|virer|transférer (?:de l.argent|des fonds|les fonds)|rembourser|s.abonner|faire un don|diffuser
      - (?:passer|valider|confirmer|finaliser|effectuer|procéder) (?:la |le |ma |un |au |l.)?(?:commande|paiement|virement|achat|réservation)
    alone: poster|vendre|abandonner|se désabonner
    books: réserver
    as_button: formater|réinitialiser
    lead: tout|oui,?
    innocent: ^(?:afficher|masquer|voir|comment \w+er|rechercher|gérer)\b.*|ne pas (?:envoyer|supprimer|effacer|écraser)|^effacer$|envoyer vers$|envoyer (?:à l.|vers l.|en )(?:arrière|avant)|effacer (?:la recherche|la saisie|le champ)|à payer
    formatting:
      - formatage|formats?|mise en forme|filtres?|surlignage|surbrillance|retrait|indentation|scission|décimales?|sauts?|(?:hyper)?liens?|puces|numérotation
      - bordures?|soulignement|couleurs?|arrière-plan|ombre|espaces?|zoom|tri|guides?|repères?|antécédents|dépendants|effets?|canal alpha|étoile|des favoris
    data: définitivement|fichiers?|dossiers?|comptes?|messages?|données|et
    agrees: oui|continuer|confirmer|valider|poursuivre|d.accord
    declines: 'non(?: (?:à|pour) tou[st])?'
    cancels: annuler
    replaces: (?:tout )?remplacer
    warns: supprimée?s?|suppression|effacée?s?|écrasée?s?|perdue?s?|perdre|existe déjà|irréversible|pas être annulée?
    saving: enregistrer|enregistrée?s?|sauvegarder
    unsaved: sans (?:enregistrer|sauvegarder)|quand même
    searching: rechercher|chercher
    bin: corbeille
    closes: 'fermer(?: la fenêtre| l.onglet)?|quitter'
    pastes: coller
    address_bar: barre d.adresse et de recherche|.*saisir une adresse
    private_title: navigation privée
    private_badge: navigation privée
    passwords_title: 'gestionnaire de mots de passe(?: de google)?|mots de passe'
    prompt_title: authentification (?:requise|nécessaire)|s.authentifier|sécurité windows
    opens: ouvr(?:e|ez|ir)|lance[rz]?|nouve(?:au|lle)
    this_window: (?:ce|cette) (?:fenêtre|page|formulaire|document)|à l.écran

  es:
    destroys:
      - eliminar(?:l[oa]s?)?|borrar|suprimir|quitar|destruir|descartar|desechar|sobre?e?scribir|desinstalar|revocar|purgar|vaciar|matar|apagar|anular|revertir|cerrar (?:la )?sesión|dar(?:se|me)? de baja
      - (?:mover|enviar)\b.{0,30} a la papelera|no guardar|sin guardar|formatear (?:el |la )?(?:disco|unidad|partición|volumen)
      - (?:cerrar|desactivar|cancelar) (?:la |mi |el )?cuenta|cancelar (?:la |mi |el )?(?:suscripción|pedido|reserva)|(?:finalizar|terminar) (?:el |la |los )?(?:procesos?|tarea|instancia)
      - forzar (?:la |el )?(?:salida|cierre|apagado)|limpiar (?:el |los |todo el )?(?:historial|datos|registro)|restablecer (?:todo|de fábrica|(?:el |la |los )?(?:dispositivo|datos|contraseña|configuración))|reemplazar (?:el )?archivo
    sends:
      - enviar|mandar|publicar|pagar|comprar|transferir|donar|reembolsar|suscribir(?:se|me)|retirar|pedir ahora
      - (?:realizar|confirmar|finalizar|tramitar|hacer|completar|efectuar) (?:el |la |mi |un |una )?(?:pedido|pago|compra|transferencia|reserva)
    alone: vender|limpiar todo
    books: reservar
    as_button: formatear|restablecer
    lead: sí,?
    innocent: ^(?:mostrar|ocultar|ver|cómo|buscar|gestionar|administrar|deshacer)\b.*|no (?:enviar|eliminar|borrar)|enviar a$|enviar (?:al fondo|(?:hacia )?atrás|al frente)|(?:a|por) pagar|borrar (?:la )?búsqueda
    formatting:
      - formatos?|filtros?|resaltado|realce|sangría|división|decimal(?:es)?|saltos?|(?:hiper)?enlaces?|(?:hiper)?vínculos?|viñetas|bolos|numeración
      - bordes?|subrayado|colou?r(?:es)?|fondo|sombra|espacios?|zoom|guías?|precedentes|dependientes|rastros|efectos?|canal alfa|estrella|de (?:los )?favoritos
    data: permanentemente|definitivamente|archivos?|carpetas?|cuentas?|mensajes?|datos|y
    agrees: sí|aceptar|continuar|confirmar|de acuerdo
    declines: no a todo
    cancels: cancelar
    replaces: '(?:reemplazar|sustituir)(?: todos?)?'
    warns: (?:eliminar|borrar|perder|sobre?e?scribir|descartar)án?|(?:eliminad|borrad)[oa]s?|ya existe|no se puede deshacer
    saving: guardar|guardad[oa]s?
    unsaved: (?:salir|cerrar|continuar) sin guardar|de todos modos|de todas formas
    searching: buscar
    bin: papelera
    closes: 'cerrar(?: (?:la )?(?:ventana|pestaña))?|salir'
    pastes: pegar
    address_bar: barra de direcciones y de búsqueda|.*(?:introducir|ingresar) (?:una )?dirección
    private_title: navegación privada
    private_badge: incógnito
    passwords_title: '(?:gestor|administrador) de contraseñas(?: de google)?|contraseñas'
    prompt_title: se (?:requiere|necesita) autenticación|autenticación (?:requerida|necesaria)|autenticar|seguridad de windows
    opens: abr[ea]|abrir|iniciar?|nuev[oa]
    this_window: est[ae] (?:ventana|página|formulario|documento)|en (?:la )?pantalla

  pt:
    destroys:
      - excluir|apagar|eliminar|remover|deletar|destruir|descartar|sobrescrever|sobrepor|desinstalar|revogar|expurgar|esvaziar|matar|desligar|reverter|(?:encerrar|terminar) (?:a )?sessão
      - (?:mover|enviar)\b.{0,30} para (?:a lixeira|o lixo|a reciclagem|lixeira)|não (?:salvar|guardar|gravar)|sem (?:salvar|guardar|gravar)|formatar (?:o |a )?(?:disco|unidade|partição|volume)
      - (?:fechar|encerrar|desativar) (?:a |minha )?conta|cancelar (?:a |o |minha )?(?:assinatura|subscrição|inscrição|pedido|encomenda|reserva)|(?:finalizar|encerrar|terminar) (?:o |a )?(?:processos?|tarefa|instância)
      - forçar (?:a |o )?(?:saída|encerramento|parada|fechamento)|limpar (?:o |os |todo o |todos os )?(?:histórico|dados|registro|mensagens|conversa)|redefinir (?:tudo|(?:o |a |os |as )?(?:dispositivo|dados|senha|configurações))|substituir (?:o )?(?:arquivo|ficheiro)
    sends:
      - (?:re)?enviar|publicar|pagar|comprar|transferir|doar|sacar|reembolsar|estornar|encomendar|assinar agora|subscrever
      - (?:fazer|finalizar|confirmar|concluir|efetuar|fechar|realizar) (?:o |a |um |uma )?(?:pedido|pagamento|compra|transferência|encomenda|reserva|pix)
    alone: postar|vender|limpar tudo
    books: reservar
    as_button: formatar|redefinir
    lead: sim,?
    innocent: ^(?:exibir|esconder|gerenciar|gerir|pesquisar|desfazer)\b.*|não (?:enviar|excluir|apagar|remover)|enviar para$|enviar para (?:trás|o fundo|a frente)
    formatting:
      - formatação|destaque|recuo|avanço|divisão|casas? decima(?:l|is)|quebras?|(?:hiper)?ligaç(?:ão|ões)|hiperlinks?|marcadores e numeração|numeração
      - bordas?|sublinhado|cor(?:es)?|fundo|espaços?|guias?|efeitos?|estrela|dos favoritos
    data: permanentemente|arquivos?|ficheiros?|pastas?|contas?|mensage(?:m|ns)|dados|e
    agrees: sim|continuar|confirmar|prosseguir
    declines: 'não(?: (?:para|a) t[ou]dos?)?'
    cancels: cancelar
    replaces: 'substituir(?: t[ou]dos?)?'
    warns: (?:excluíd|apagad|removid|perdid|sobrescrit|descartad)[oa]s?|já existe|não pode(?:rá)? ser (?:desfeita|anulada)|(?:excluí|apagá|substituí|removê)-l[oa]s?
    saving: salvar|salv[oa]s|gravar
    unsaved: sem (?:salvar|guardar|gravar)|mesmo assim
    searching: localizar|pesquisar|procurar
    bin: lixeira|lixo|reciclagem
    closes: 'fechar(?: (?:a )?(?:janela|aba|guia)| separador)?|sair'
    pastes: colar
    address_bar: barra de (?:endereço e de pesquisa|pesquisa e endereço)|.*(?:digite|introduza) um endereço
    private_title: navegação privativa|navegação privada
    private_badge: anônimas?|navegação anónima
    passwords_title: 'gerenciador de senhas(?: do google)?|gestor de palavras-passe(?: da google)?|senhas|palavras-passe'
    prompt_title: autenticação (?:necessária|requerida)|segurança do windows
    opens: abra|abrir|inicie|nov[oa]
    this_window: n?est[ae] (?:janela|página|formulário|documento)|na tela

  it:
    destroys:
      - elimina(?:re)?|cancella(?:re)?|rimuovi|rimuovere|distruggi|scarta|sovrascrivi|sovrascrivere|disinstalla|revoca|svuota|uccidi|spegni|disdici|cestina|termina
      - (?:sposta|metti)\b.{0,30} nel cestino|non salvare|senza salvare|(?:abbandona|annulla|ignora|tralascia) (?:le |tutte le )?modifiche|formatta (?:il |la |l.)?(?:disco|unità|partizione|volume)
      - (?:chiudi|disattiva) (?:il |l.)?(?:mio )?(?:account|conto)|annulla (?:l.|la |il )?(?:abbonamento|ordine|prenotazione|iscrizione)|forza (?:l.|la )?(?:uscita|chiusura|arresto)|uscita forzata|arresta il sistema
      - pulisci (?:la |i |il )?(?:cronologia|dati|registro)|(?:reimposta|ripristina|azzera) (?:tutto|(?:il |i |la |le )?(?:dispositivo|dati|password|impostazioni))|sostituisci (?:il )?file
    sends:
      - (?:re)?invia(?:re)?|spedisci|pubblica|paga|acquista|compra (?:ora|subito|adesso)|ordina (?:ora|subito|adesso)|trasferisci|dona|preleva|rimborsa|abbonati|fai una donazione
      - (?:conferma|effettua|completa|concludi|esegui|procedi) (?:l.|il |la |un |al |all.|con l.)?(?:ordine|pagamento|acquisto|bonifico|prenotazione)
    alone: compra|vendi|pulisci tutto
    books: prenota
    as_button: formatta|reimposta
    lead: sì,?
    innocent: ^(?:mostra|nascondi|visualizza|come|cerca|gestisci)\b.*|non (?:inviare|eliminare|cancellare)|invia a$|chiave pubblica|cancella (?:la )?ricerca|busta paga
    formatting:
      - formattazione|filtr[oi]|evidenziazione|rientro|divisione|decimal[ei]|interruzion[ei]|collegament[oi]|elenco puntato|numerazione
      - bord[oi]|sottolineatura|color[ei]|sfondo|ombra|spazi|ordinamento|guid[ae]|precedenti|dipendenti|tracce|effett[oi]|stella|dai preferiti
    data: definitivamente|cartell[ae]|cont[oi]|messaggi?o?|dati
    agrees: sì|continua|conferma|procedi|prosegui
    declines: no a tutt[oi]
    cancels: annulla
    replaces: 'sostituisci(?: tutt[oi])?'
    warns: (?:eliminat|cancellat|rimoss|sovrascritt|pers|perdut)[oaie]|esiste già|già esistente|non può essere annullata|sostituirl[oa]
    saving: salva|salvare|salvat[oaie]
    unsaved: senza salvare|comunque
    searching: trova|cerca
    bin: cestino
    closes: 'chiudi(?: (?:la )?(?:finestra|scheda))?|esci'
    pastes: incolla
    address_bar: barra degli indirizzi e di ricerca|.*inserisci (?:un )?indirizzo
    private_title: navigazione anonima
    private_badge: in incognito
    passwords_title: 'gestore delle password(?: di google)?'
    prompt_title: (?:è )?richiesta (?:l.)?autenticazione|autenticazione (?:richiesta|necessaria)|sicurezza di windows
    opens: apri(?:re)?|avvia|nuov[oa]
    this_window: quest[ao] (?:finestra|pagina|modulo|documento)|sullo schermo

  ru:
    destroys:
      - удалить|удалять|стереть|уничтожить|перезаписать|переписать|отозвать|аннулировать|отбросить|деинсталлировать|убрать|убить|откатить|расторгнуть|выключить компьютер|завершить (?:работу|сеанс|процессы?|задачу)|снять задачу
      - очистить (?:\w+ )?(?:корзину|папку|историю|журнал|данные|чат|переписку|базу)|(?:переместить|отправить|перенести|выбросить)\b.{0,30} в корзину|не сохранять|без сохранения|не сохраняя
      - (?:отменить|отклонить|сбросить) (?:все )?изменения|(?:от)?форматировать (?:диск|раздел|том|устройство|носитель)|(?:закрыть|отключить) (?:счёт|аккаунт|учётную запись)|отменить (?:подписку|заказ|бронирование)
      - принудительно (?:завершить|закрыть|выключить)|сбросить (?:всё|настройки|пароль|данные|устройство|до заводских)|заменить файлы?
    sends:
      - отправить|послать|отослать|разослать|опубликовать|оплатить|заплатить|купить|приобрести|заказать|пожертвовать|подписаться
      - (?:перевести|вывести|снять|вернуть) (?:деньги|средства|\d+)|(?:оформить|подтвердить|разместить|выполнить|совершить) (?:заказ|платёж|оплату|покупку|перевод|подписку)
    alone: продать|перевести|очистить всё|отписаться|выключить
    books: забронировать
    as_button: (?:от)?форматировать|сбросить|сброс
    lead: безвозвратно|окончательно|да,?
    innocent: ^(?:показать|показывать|скрыть|как|найти|поиск)\b.*|не (?:отправлять|удалять)|отправить (?:на задний план|назад)
    formatting:
      - формат\w*|\w*фильтр\w*|подсветку|выделение цветом|отступ\w*|разделение|разряд\w*|десятичн\w+|дробн\w+|разрыв\w*|(?:гипер)?ссылк\w+|маркеры|нумерацию
      - границ\w+|обрамление|подчёркивание|цвет\w*|фон|тень|пробел\w*|масштаб|сортировку|группировку|направляющ\w+|стрелки|эффект\w*|альфа-канал|звезд\w+|из избранного
    data: безвозвратно|навсегда|файл\w*|папк\w+|сообщени\w+|данные|и
    agrees: да|ок|продолжить|подтвердить
    declines: нет(?:,? для всех)?
    cancels: отмена|отменить
    replaces: 'заменить(?: вс[её])?'
    warns: удал[её]н\w*|удаление|потерян\w*|утерян\w*|перезаписан\w*|уже существует|(?:нельзя|невозможно) (?:будет )?отменить|необратим\w*
    saving: сохранить|(?:не)?сохран[её]н\w*
    unsaved: без сохранения|всё равно
    searching: найти|поиск
    bin: корзина
    closes: 'закрыть(?: окно| вкладку)?|выход|выйти'
    pastes: вставить
    address_bar: адресная строка и строка поиска|.*введите адрес
    private_title: приватный просмотр
    private_badge: .*инкогнито
    passwords_title: (?:google )?менеджер паролей|пароли
    prompt_title: требуется (?:аутентификация|подтверждение подлинности)|аутентификация|безопасность windows
    opens: открой(?:те)?|открыть|запусти(?:те|ть)?|нов\w+
    this_window: (?:эт\w+|текущ\w+) (?:окн\w|страниц\w|форм\w|документ\w?)|на экране

# By the name of the program, or by the class of its windows.
applications:
  password_managers:
    - .*(?:keepass|1password|bitwarden|lastpass|dashlane|enpass|nordpass|roboform|buttercup|keeweb|passbolt|proton.?pass).*
    - .*(?:seahorse|kwalletmanager|password.?(?:safe|manager|gorilla)|keychain access|world\.secrets).*
    - 'keeper|pwsafe|macpass|strongbox|qtpass|passwords|secrets|revelation|authy(?: desktop)?|otpclient|(?:.*\.)?authenticator'
  prompts:
    - .*(?:polkit|policykit|pinentry|askpass|gcr-prompter).*|kwalletd\d?|ksecretd|gksu(?:do)?|kdesu(?:do)?|lxqt-sudo
    - consent|credentialuibroker|logonui|securityagent|coreautha|loginwindow
  browsers: .*(?:chrom(?:e|ium)|firefox|librewolf|waterfox|brave|vivaldi|epiphany|falkon).*|(?:microsoft.|ms)edge.*|opera|safari|navigator|tor browser
  # Nothing in the title tells their private windows.
  browsers_with_a_badge: .*(?:chrom(?:e|ium)|brave|vivaldi).*
  private_options: --?(?:incognito(?:-mode)?|inprivate|private(?:-window|-browsing)?)(?:=.*)?
  # What a browser puts after the page's title.
  browser_suffix: ' [-—–] (?:\w+ [-—–] )?(?:mozilla firefox|firefox|google chrome|chromium|microsoft edge|brave|vivaldi|opera)\b.*'
  private_title: .*\[inprivate\].*|.* [-—–] tor browser
  vault_title: '(?:.* [|·—–-] )?(?:bitwarden web vault|vaultwarden web(?: vault)?|1password|my lastpass vault|proton pass|keeweb)'
  terminals:
    - .*term(?:inal|inator)?(?:[2.-].*)?|u?rxvt|konsole|yakuake|tilix|guake|kitty|alacritty|ghostty|warp|tabby|hyper|st
    - cmd|conhost|openconsole|powershell(?:_ise)?|pwsh|wsl|mintty|putty|conemu(?:64)?|xshell|securecrt
    - krunner|xfce4-appfinder|gmrun|rofi|dmenu|ulauncher|albert|spotlight|raycast|alfred|powertoys.powerlauncher
    - searchhost|searchapp|searchui|startmenuexperiencehost
  command_titles:
    - 'run(?: application| command| program)?|create new task|devtools(?: .*)?'
    - 运行|執行|新建任务|ファイル名を指定して実行|실행|ausführen|exécuter|ejecutar|executar|esegui|выполнить
  command_fields: (?:terminal\b|terminale\b|console (?:prompt|input)|终端|終端|ターミナル|터미널|терминал).*
  explorer_address: (?:address|地址|位址|アドレス|주소|adress|dirección|barra de (?:direcciones|endereço)|endereço|indirizzo|адрес).*
  file_managers: .*(?:explorer|finder|nautilus|thunar|dolphin|nemo|caja|pcmanfm|peony|file-manager).*
  scripts: .*\.(?:sh|bash|zsh|command|run|appimage|desktop|bat|cmd|com|exe|msi|scr|ps1|vbs|wsf|hta|reg|jar|pyw?|app)
