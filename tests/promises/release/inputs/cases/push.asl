func main() => integer begin let was_taken = Push('00000001'); println was_taken; return 0; end;
