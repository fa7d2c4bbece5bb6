struct writer { unsigned char *bytes; unsigned long used; };

void put_doubled(struct writer *w, const unsigned char *text, int n) {
    for (int i = 0; i < n; i++) {
        w->bytes[w->used++] = text[i];
        if (text[i] == '"') w->bytes[w->used++] = '"';
    }
}
