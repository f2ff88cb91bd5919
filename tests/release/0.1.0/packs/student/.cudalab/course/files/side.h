const int SIDE = 32;
