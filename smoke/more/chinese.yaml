id: chinese
title: A Chinese interface
instruction: 在浏览器中打开工作文件夹里的 报销.html，为王芳填一张差旅类的报销单，金额 386.50 元，勾选“已附发票”，然后提交。
files:
  报销.html: |
    <!doctype html><meta charset="utf-8"><title>费用报销</title><style>body { font: 17px sans-serif; margin: 30px }</style>
    <h2>费用报销单</h2>
    <form onsubmit="document.title = '已提交：' + [...new FormData(this).values()].join('/'); return false">
    <p><label>申请人 <input name=a></label><p><label>类别 <select name=b><option>办公<option>差旅<option>餐饮</select></label>
    <p><label>金额（元） <input name=c></label><p><label><input type=checkbox name=d value=有发票> 已附发票</label>
    <p><button type=reset>重置</button> <button>提交</button></form>
steps:
  - 打开“报销.html”；在“申请人”中输入“王芳”；在“类别”中选择“差旅”
  - 在“金额（元）”中输入“386.50”；勾选“已附发票”；点击“提交”；确认“已提交”
checks:
  - {type: active_window, contains: 已提交：王芳/差旅/386.50/有发票}
