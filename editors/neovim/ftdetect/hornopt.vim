autocmd BufNewFile,BufRead *.dl set filetype=hornopt
