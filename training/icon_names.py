"""What icon sets call the icons that we name."""

import re

# Our name, then the sets' names for it, freedesktop's among them.
_TABLE = """
close: close x xmark dismiss times window-close cross-1 cross-2 x-mark chrome-close x-circle close-circle
  circle-xmark xmark-circle dismiss-circle circle-x cross-circle close-small
search: search magnify magnifying-glass magnifier edit-find system-search magnifer search-alt
settings: settings cog gear setting preferences-system cog-6-tooth cog-8-tooth gear-six emblem-system setting-two
back: arrow-left arrow-back go-previous chevron-left angle-left caret-left nav-arrow-left pan-start arrow-narrow-left
  alt-arrow-left arrow-ios-back arrow-back-ios-new keyboard-arrow-left left arrow-left-s triangle-left
forward: arrow-right arrow-forward go-next chevron-right angle-right caret-right nav-arrow-right arrow-narrow-right
  alt-arrow-right arrow-ios-forward arrow-forward-ios keyboard-arrow-right right arrow-right-s
up: arrow-up arrow-upward go-up chevron-up angle-up caret-up nav-arrow-up pan-up alt-arrow-up expand-less up arrow-up-s
  arrow-drop-up triangle-up
down: arrow-down arrow-downward go-down chevron-down angle-down caret-down nav-arrow-down pan-down alt-arrow-down
  expand-more down arrow-down-s arrow-drop-down triangle-down menu-down
add: add plus list-add plus-circle add-circle circle-plus plus-square square-plus add-square add-box
minus: minus subtract list-remove minus-circle circle-minus subtract-circle dash window-minimize chrome-minimize
delete: delete trash trash-can trash-alt user-trash delete-bin bin trash-bin trash-bin-trash trash-simple
menu: menu bars open-menu hamburger-menu three-bars bars-3 hamburger line-horizontal-3 hamburger-button
more: more-horizontal more-vertical more-vert more-horiz dots-horizontal dots-vertical ellipsis ellipsis-vertical
  ellipsis-horizontal three-dots three-dots-vertical dots-three dots-three-vertical kebab-horizontal view-more more dots
  overflow-menu-vertical overflow-menu-horizontal menu-dots view-more-horizontal
home: home house go-home home-alt house-simple house-door home-simple house-chimney
refresh: refresh reload view-refresh sync refresh-cw refresh-ccw arrow-clockwise arrows-clockwise rotate-cw arrow-sync
  arrow-path renew arrows-rotate autorenew arrow-repeat rotate-right restart
undo: undo edit-undo arrow-undo arrow-back-up arrow-uturn-left arrow-u-up-left undo-left arrow-go-back undo-alt
redo: redo edit-redo arrow-redo arrow-forward-up arrow-uturn-right arrow-u-up-right undo-right arrow-go-forward redo-alt
save: save content-save floppy-disk device-floppy floppy diskette document-save save-one media-floppy
open: folder-open document-open folder-opened open-folder folder2-open
folder: folder file-directory folder-simple folder-close inode-directory
file: file document file-text document-text file-document file-earmark file-earmark-text page text-x-generic file-lines
  description insert-drive-file file-alt
new file: file-plus document-add document-new file-add note-add document-plus new-file file-earmark-plus page-plus
  file-new file-circle-plus
new folder: folder-plus folder-add folder-new create-new-folder new-folder add-folder folder-simple-plus
copy: copy content-copy edit-copy file-copy document-duplicate duplicate copy-simple copy-alt document-copy clone
cut: cut content-cut edit-cut scissors scissor scissors-cut
paste: paste content-paste edit-paste clipboard clipboard-paste clipboard-text paste-clipboard
edit: edit pencil pen document-edit pencil-simple edit-alt pencil-square square-pen pen-to-square edit-pencil pencil-alt
print: print printer document-print local-printshop
share: share share-variant share-android share-nodes share-network share-alt emblem-shared share-one
download: download arrow-download arrow-down-tray file-download download-simple tray-arrow-down
  download-minimalistic download-alt arrow-down-to-line browser-download
upload: upload arrow-upload arrow-up-tray upload-simple tray-arrow-up upload-minimalistic upload-alt file-upload
send: send paper-plane paper-airplane send-plane paper-plane-right paper-plane-tilt send-alt send-horizontal
attach: attach paperclip attachment paper-clip attach-file mail-attachment
link: link insert-link link-variant link-simple link-45deg link-alt link-one
mail: mail email envelope letter mail-unread envelope-simple envelope-closed
phone: phone call telephone call-start phone-call phone-telephone
chat: chat message comment chat-bubble message-square message-circle chat-circle chat-bubble-left chat-dots chat-round
user: user person account avatar-default user-circle account-circle person-circle circle-user profile user-alt
users: users people account-multiple group account-group system-users user-group user-multiple peoples
notifications: bell notification notifications bell-simple remind preferences-system-notifications ringer
star: star starred non-starred star-border favorite-star
heart: heart emblem-favorite favorite-border emote-love
bookmark: bookmark bookmark-simple bookmark-border user-bookmarks
lock: lock lock-closed locked changes-prevent lock-simple lock-keyhole lock-alt channel-secure
unlock: unlock lock-open unlocked changes-allow lock-simple-open lock-unlock lock-open-variant
show: eye visibility eye-open view-reveal preview-open view-visible
hide: eye-off eye-slash visibility-off view-conceal view-off eye-invisible hide eye-hide view-hidden
info: info information info-circle circle-info information-circle dialog-information info-circled
help: help question help-circle question-circle circle-question question-mark-circle circle-help dialog-question
  question-mark question-mark-circled
warning: warning alert-triangle exclamation-triangle triangle-exclamation dialog-warning triangle-alert warning-alt
  alert-circle exclamation-circle warning-circle circle-exclamation error-circle circle-alert danger-triangle
check: check checkmark done tick object-select check-circle checkmark-circle circle-check emblem-ok
filter: filter funnel filter-alt filter-list funnel-simple view-filter filter-variant
sort: sort sort-ascending sort-descending arrow-sort view-sort-ascending view-sort-descending arrows-sort sort-desc
  arrow-up-down sort-asc sort-amount-down arrows-up-down arrow-down-wide-narrow
list: list view-list list-ul list-bullet list-bullets format-list-bulleted list-unordered unordered-list list-bulleted
  text-bullet-list-ltr
grid: grid view-grid grid-view layout-grid squares-2x2 squares-four apps appstore view-app-grid grid-four apps-grid
calendar: calendar calendar-month calendar-today calendar-days calendar-blank x-office-calendar calendar-ltr
  calendar-alt
clock: clock time schedule access-time clock-circle preferences-system-time time-five
history: history clock-history clock-counter-clockwise clock-rotate-left document-open-recent recently-viewed
camera: camera photo-camera camera-photo camera-alt
image: image photo picture image-x-generic insert-image gallery pic
video: video videocam video-camera camera-video
microphone: microphone mic audio-input-microphone voice
volume: volume-up volume-high volume-2 speaker-wave speaker-high audio-volume-high volume-loud speaker-2 volume-full
mute: volume-off volume-mute volume-x speaker-x-mark speaker-slash audio-volume-muted speaker-mute volume-xmark mute
play: play play-arrow media-playback-start player-play play-circle circle-play play-one
pause: pause media-playback-pause player-pause pause-circle circle-pause
stop: media-playback-stop stop-circle circle-stop player-stop stop
next: skip-next skip-forward media-skip-forward player-skip-forward forward-step skip-end track-next next-track
previous: skip-previous skip-back media-skip-backward player-skip-back backward-step skip-start track-previous
zoom in: zoom-in magnify-plus magnifying-glass-plus search-plus magnifer-zoom-in magnifier-plus
zoom out: zoom-out magnify-minus magnifying-glass-minus search-minus magnifer-zoom-out magnifier-minus
fullscreen: fullscreen view-fullscreen full-screen arrows-pointing-out corners-out arrows-fullscreen arrows-out
  screen-full full-screen-maximize arrows-maximize arrow-expand-all enter-full-screen
maximize: window-maximize chrome-maximize
bold: bold format-bold text-bold type-bold format-text-bold text-b font-bold
italic: italic format-italic text-italic type-italic format-text-italic font-italic
underline: underline format-underline format-underlined text-underline type-underline format-text-underline
align left: align-left format-align-left text-align-left text-left format-justify-left align-text-left
align center: align-center format-align-center text-align-center text-center format-justify-center align-text-center
align right: align-right format-align-right text-align-right text-right format-justify-right align-text-right
cart: cart shopping-cart cart-shopping shopping-cart-simple cart-large
location: map-pin map-marker location location-on location-dot geo-alt map-point mark-location location-pin place
globe: globe language world earth web global globe-alt globe-simple
power: power power-off system-shutdown power-settings-new shut-down poweroff
log out: logout log-out sign-out box-arrow-right system-log-out arrow-right-from-bracket exit logout-box-r
pin: push-pin pushpin thumbtack view-pin pin-angle pinned drawing-pin
tag: tag price-tag sell local-offer tag-one
cloud: cloud cloud-queue
terminal: terminal console utilities-terminal square-terminal terminal-window command-line terminal-box
code: code code-tags code-slash code-bracket code-xml code-s-slash
options: sliders tune adjustments sliders-horizontal adjustments-horizontal settings-adjust options faders
  mixer-horizontal adjustments-vertical tuning sliders-vertical equalizer tune-variant
external link: external-link open-in-new box-arrow-up-right arrow-top-right-on-square link-external arrow-square-out
  arrow-up-right-from-square square-arrow-out-up-right
emoji: smile emoji-smile face-smile smiley emoticon mood-smile emoji emoticon-happy sentiment-satisfied face-satisfied
flag: flag flag-variant
like: thumb-up thumbs-up hand-thumbs-up hand-thumb-up thumb-like thumbsup
"""
_ENTRIES = re.findall(r"(?m)^([a-z ]+):((?:.|\n  )+)", _TABLE)
OUR_NAME = {theirs: ours for ours, others in _ENTRIES for theirs in others.split()}
NAMES = ["", *dict.fromkeys(OUR_NAME.values())]
_STYLE = re.compile(
    r"^(baseline|outline|round|sharp|twotone)-|"
    r"(-(outlined?|filled|fill|line|linear|solid|regular|light|thin|duotone|broken|rounded|round|sharp|twotone|o|lg"
    r"|symbolic|ltr|12|16|20|24|28|32|48|01|02))+$"
)
_KNOWN_WORDS = {part for theirs in OUR_NAME for part in theirs.split("-")}


def our_name(theirs: str) -> str | None:
    """Empty for an icon of something else; None where its name leaves that in doubt."""
    plain = _STYLE.sub("", theirs)
    for name in (
        plain,
        _STYLE.sub("", plain.removesuffix("-bold")),
        plain.removesuffix("-2") * ("filter" not in plain),
    ):
        if name in OUR_NAME:
            return OUR_NAME[name]
    return None if _KNOWN_WORDS & set(plain.split("-")) else ""
