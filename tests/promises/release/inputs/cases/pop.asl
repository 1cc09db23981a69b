func main() => integer begin let item = Pop(); return 0; end;
