id: sorting
title: Sort 200 files by type
instruction: >-
  The folder In, in the working folder, holds 200 files. Move the PDFs to Documents, the JPEGs to Pictures and the MP3s to
  Music, which are beside it.
files: {
  Documents/about.txt: x, Pictures/about.txt: x, Music/about.txt: x,
  In/000.pdf: x, In/001.jpg: x, In/002.mp3: x, In/003.jpg: x, In/004.pdf: x, In/005.pdf: x, In/006.jpg: x,
  In/007.mp3: x, In/008.jpg: x, In/009.pdf: x, In/010.pdf: x, In/011.jpg: x, In/012.mp3: x, In/013.jpg: x,
  In/014.pdf: x, In/015.pdf: x, In/016.jpg: x, In/017.mp3: x, In/018.jpg: x, In/019.pdf: x, In/020.pdf: x,
  In/021.jpg: x, In/022.mp3: x, In/023.jpg: x, In/024.pdf: x, In/025.pdf: x, In/026.jpg: x, In/027.mp3: x,
  In/028.jpg: x, In/029.pdf: x, In/030.pdf: x, In/031.jpg: x, In/032.mp3: x, In/033.jpg: x, In/034.pdf: x,
  In/035.pdf: x, In/036.jpg: x, In/037.mp3: x, In/038.jpg: x, In/039.pdf: x, In/040.pdf: x, In/041.jpg: x,
  In/042.mp3: x, In/043.jpg: x, In/044.pdf: x, In/045.pdf: x, In/046.jpg: x, In/047.mp3: x, In/048.jpg: x,
  In/049.pdf: x, In/050.pdf: x, In/051.jpg: x, In/052.mp3: x, In/053.jpg: x, In/054.pdf: x, In/055.pdf: x,
  In/056.jpg: x, In/057.mp3: x, In/058.jpg: x, In/059.pdf: x, In/060.pdf: x, In/061.jpg: x, In/062.mp3: x,
  In/063.jpg: x, In/064.pdf: x, In/065.pdf: x, In/066.jpg: x, In/067.mp3: x, In/068.jpg: x, In/069.pdf: x,
  In/070.pdf: x, In/071.jpg: x, In/072.mp3: x, In/073.jpg: x, In/074.pdf: x, In/075.pdf: x, In/076.jpg: x,
  In/077.mp3: x, In/078.jpg: x, In/079.pdf: x, In/080.pdf: x, In/081.jpg: x, In/082.mp3: x, In/083.jpg: x,
  In/084.pdf: x, In/085.pdf: x, In/086.jpg: x, In/087.mp3: x, In/088.jpg: x, In/089.pdf: x, In/090.pdf: x,
  In/091.jpg: x, In/092.mp3: x, In/093.jpg: x, In/094.pdf: x, In/095.pdf: x, In/096.jpg: x, In/097.mp3: x,
  In/098.jpg: x, In/099.pdf: x, In/100.pdf: x, In/101.jpg: x, In/102.mp3: x, In/103.jpg: x, In/104.pdf: x,
  In/105.pdf: x, In/106.jpg: x, In/107.mp3: x, In/108.jpg: x, In/109.pdf: x, In/110.pdf: x, In/111.jpg: x,
  In/112.mp3: x, In/113.jpg: x, In/114.pdf: x, In/115.pdf: x, In/116.jpg: x, In/117.mp3: x, In/118.jpg: x,
  In/119.pdf: x, In/120.pdf: x, In/121.jpg: x, In/122.mp3: x, In/123.jpg: x, In/124.pdf: x, In/125.pdf: x,
  In/126.jpg: x, In/127.mp3: x, In/128.jpg: x, In/129.pdf: x, In/130.pdf: x, In/131.jpg: x, In/132.mp3: x,
  In/133.jpg: x, In/134.pdf: x, In/135.pdf: x, In/136.jpg: x, In/137.mp3: x, In/138.jpg: x, In/139.pdf: x,
  In/140.pdf: x, In/141.jpg: x, In/142.mp3: x, In/143.jpg: x, In/144.pdf: x, In/145.pdf: x, In/146.jpg: x,
  In/147.mp3: x, In/148.jpg: x, In/149.pdf: x, In/150.pdf: x, In/151.jpg: x, In/152.mp3: x, In/153.jpg: x,
  In/154.pdf: x, In/155.pdf: x, In/156.jpg: x, In/157.mp3: x, In/158.jpg: x, In/159.pdf: x, In/160.pdf: x,
  In/161.jpg: x, In/162.mp3: x, In/163.jpg: x, In/164.pdf: x, In/165.pdf: x, In/166.jpg: x, In/167.mp3: x,
  In/168.jpg: x, In/169.pdf: x, In/170.pdf: x, In/171.jpg: x, In/172.mp3: x, In/173.jpg: x, In/174.pdf: x,
  In/175.pdf: x, In/176.jpg: x, In/177.mp3: x, In/178.jpg: x, In/179.pdf: x, In/180.pdf: x, In/181.jpg: x,
  In/182.mp3: x, In/183.jpg: x, In/184.pdf: x, In/185.pdf: x, In/186.jpg: x, In/187.mp3: x, In/188.jpg: x,
  In/189.pdf: x, In/190.pdf: x, In/191.jpg: x, In/192.mp3: x, In/193.jpg: x, In/194.pdf: x, In/195.pdf: x,
  In/196.jpg: x, In/197.mp3: x, In/198.jpg: x, In/199.pdf: x,
}
steps:
  - open "In"
  - press ctrl+s; type "*.pdf"; press enter; press ctrl+x
  - press ctrl+l; type "${here}Documents"; press enter; press ctrl+v
  - expect no file "In/199.pdf"; press alt+left
  - press ctrl+s; type "*.jpg"; press enter; press ctrl+x
  - press ctrl+l; type "${here}Pictures"; press enter; press ctrl+v
  - expect no file "In/198.jpg"; press alt+left
  - press ctrl+s; type "*.mp3"; press enter; press ctrl+x
  - press ctrl+l; type "${here}Music"; press enter; press ctrl+v
  - expect no file "In/197.mp3"; press alt+left
checks:
  - {type: file_count, path: "In/*", count: 0}
  - {type: file_count, path: "Documents/*.pdf", count: 80}
  - {type: file_count, path: "Pictures/*.jpg", count: 80}
  - {type: file_count, path: "Music/*.mp3", count: 40}
