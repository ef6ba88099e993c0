// What the files of this program share.
typedef struct { int width, height; } Size;
typedef struct Node { Size size; struct Node *next; } Node;
enum Unit { PIXELS, POINTS };
struct Hidden;

extern int made, primes[];
Node *push_node(Node *list, Size size);
struct Hidden *hide(int secret);
int reveal(const struct Hidden *hidden);
static inline int area(Size size) { return size.width * size.height; }
