// A plain prototype names a reduce function too.
void sum(float a<>, float r);

float total(float s<>) {
    float result;
    sum(s, result);
    return result;
}
